"""MPLang expressions: their syntax, their files and their exact values."""
