"""`verifier open`: a page on this computer for the files of one folder."""
