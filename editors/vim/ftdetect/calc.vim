autocmd BufRead,BufNewFile *.calc set filetype=calc | setlocal commentstring=#\ %s expandtab shiftwidth=4
