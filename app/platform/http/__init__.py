"""What every route and page rests on."""
