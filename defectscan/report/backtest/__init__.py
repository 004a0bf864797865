"""What `backtest` writes."""
