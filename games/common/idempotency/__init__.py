"""A form or call that is sent twice is carried out once, and gets its first answer again."""
