"""The browser panel's page and web server. `ros/teach/panel` gives them their commands."""
