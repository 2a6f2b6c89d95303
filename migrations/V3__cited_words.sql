-- Each citation under its longest word, so that a file can be asked what has moved into it.
CREATE TABLE cited_words (
  kind TEXT NOT NULL CHECK (kind IN ('evidence', 'record')),
  id TEXT NOT NULL,
  longest INTEGER NOT NULL, -- the hash of that word
  file_path TEXT NOT NULL, -- where the code was cited
  words TEXT NOT NULL, -- the hashes of its longest words
  PRIMARY KEY (longest, kind, id, file_path, words)
) WITHOUT ROWID;

CREATE INDEX cited_words_by_entity ON cited_words (id, kind);
