"""GloVe in plain numpy (`plain`), and the code that is added to it to make the readers' downloads."""
