"""Languages with braces that are read from tokens: C, C++, Java, Go and Kotlin."""
