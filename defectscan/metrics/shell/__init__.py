"""sh and bash, read by our own lexer: the grammar of tree-sitter fails on one script in 25."""
