//! The interpreter as WebAssembly: one export, and four imports from `src/machine.ts`.

#![cfg(target_family = "wasm")]

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Copies the request to a buffer of its length.
    safe fn receive(buffer: *mut u8);
    /// Takes an event, or the reply.
    safe fn send(text: *const u8, length: usize, is_reply: bool);
    safe fn clock() -> f64;
    safe fn offset() -> f64;
}

#[unsafe(no_mangle)]
extern "C" fn serve(length: usize) {
    let mut request = vec![0; length];
    receive(request.as_mut_ptr());
    let tell = |event: &str| send(event.as_ptr(), event.len(), false);
    let reply =
        stackcalc::serve_page(&String::from_utf8_lossy(&request), tell, || clock(), || offset());
    send(reply.as_ptr(), reply.len(), true);
}
