"""Starting a game, joining it, and sending and receiving its mailings."""
