"""The apps that pairs are captured from, and the steps taken in each."""
