"""Sessions in a whole browser window, on real web apps and on sites made from the gallery's pages."""
