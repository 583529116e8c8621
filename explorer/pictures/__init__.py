"""Pictures that several scenes use. Each turns results of the library into marks."""
