"""The command, the web server, and the Streamlit component that carries requests and replies."""
