"""One visitor's requests, links, long runs and exports. Nothing here imports Streamlit."""
