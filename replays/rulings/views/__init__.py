"""The pages of a ruling: choosing a move, editing, previewing and comparing."""
