"""The Workbench. Data flows one way: source → study → run → tab."""
