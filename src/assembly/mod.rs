//! Bytecode as text: the other way to make a chunk, for students and for their compilers.
//!
//! ```text
//! text  --reading-->  functions and their lines  --building-->  Chunk  --verifier-->  safe to run
//! ```
//!
//! `operand` reads what follows a mnemonic, and `variables` says whose each name is. The VM trusts its
//! code, so the `verifier` must refuse all that the compiler would never write and the VM cannot run.

mod building;
mod operand;
mod reading;
mod variables;
mod verifier;

pub(crate) use building::build;
pub(crate) use operand::operation;
pub(crate) use reading::read;
