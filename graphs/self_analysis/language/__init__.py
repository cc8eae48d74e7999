"""Japanese as students write it: words, quantities, years, lists, and finding a quote. It knows no card."""
