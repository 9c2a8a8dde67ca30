"""The app: its pages, its HTTP API and its WebSocket."""
