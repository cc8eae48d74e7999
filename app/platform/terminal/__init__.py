"""What every command rests on."""
