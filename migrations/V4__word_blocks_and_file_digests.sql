-- These tables are derived, and are filled again when the store next takes in its text.

DROP TABLE search_grams;
DROP TABLE search_words;

-- Every word that was ever indexed.
CREATE TABLE search_words (word TEXT PRIMARY KEY) WITHOUT ROWID;

-- The same words, packed so that all can be searched for a fragment at the speed of memory.
CREATE TABLE search_word_blocks (
  row INTEGER PRIMARY KEY, -- the length of the words, in the upper half
  words TEXT NOT NULL -- each followed by a space
);

-- Of the file that the log's version is written as. Null while a working copy is served.
ALTER TABLE records ADD COLUMN file_digest INTEGER;
