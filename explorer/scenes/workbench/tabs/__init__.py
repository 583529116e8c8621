"""The Workbench's five tabs, and the charts and tables that they show."""
