"""Data turned into Plotly figures, with no Streamlit import."""
