"""sh and bash. We lex them ourselves, since the grammar for tree-sitter fails on sound scripts."""
