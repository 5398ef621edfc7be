CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,       -- the file in photos/
    stem_key TEXT NOT NULL UNIQUE,   -- case-folded, since many disks ignore case
    sha256 TEXT NOT NULL,
    photo_stamp TEXT NOT NULL,       -- of the photo's file; empty while that is missing
    source TEXT NOT NULL,            -- its path within the folder or zip that it came from
    height INTEGER NOT NULL,
    width INTEGER NOT NULL,
    split TEXT CHECK (split IN ('train', 'valid', 'test')),
    review TEXT NOT NULL DEFAULT 'open'
        CHECK (review IN ('open', 'submitted', 'approved', 'returned')),
    settled INTEGER NOT NULL DEFAULT 0,  -- once approved, a photo is never blind again
    priority REAL NOT NULL DEFAULT 0,  -- "Next" hands out the highest first
    -- The rest sums up the Labelme file, so that lists need not read it.
    file_stamp TEXT NOT NULL DEFAULT '',
    revision INTEGER NOT NULL DEFAULT 0,
    done TEXT NOT NULL DEFAULT '[]',
    shape_counts TEXT NOT NULL DEFAULT '{}',
    unusable INTEGER NOT NULL DEFAULT 0,
    unsure INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX photos_by_hash ON photos (sha256);
CREATE INDEX photos_by_priority ON photos (priority DESC, id);
CREATE INDEX photos_by_review ON photos (review);
-- A missing photo keeps its history and its split, in case it comes back.
CREATE VIEW present_photos AS SELECT * FROM photos WHERE photo_stamp != '';

CREATE TABLE revisions (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    layer TEXT NOT NULL CHECK (layer IN ('main', 'second')),
    number INTEGER NOT NULL,
    author TEXT NOT NULL,
    saved_at REAL NOT NULL,
    annotation BLOB NOT NULL,        -- zlib-compressed JSON
    PRIMARY KEY (photo, layer, number)
);

-- Labels that an import has brought already, so that repeating it never undoes later edits.
CREATE TABLE imported (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    digest TEXT NOT NULL,
    PRIMARY KEY (photo, digest)
);

CREATE TABLE people (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    role TEXT NOT NULL CHECK (role IN ('annotator', 'reviewer', 'admin')),
    password_hash TEXT NOT NULL
);

CREATE TABLE logins (
    token_hash TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    expires_at REAL NOT NULL
);

-- Who has a photo in hand, so that "Next" gives it to nobody else for a while.
CREATE TABLE holds (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    layer TEXT NOT NULL,
    person TEXT NOT NULL,
    expires_at REAL NOT NULL,
    PRIMARY KEY (photo, layer)
);

-- One person's dealings with one photo.
CREATE TABLE work (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    person TEXT NOT NULL,
    layer TEXT NOT NULL,
    touched_at REAL NOT NULL,
    seconds REAL NOT NULL DEFAULT 0,
    edited INTEGER NOT NULL DEFAULT 0,
    submitted_revision INTEGER,
    submitted_at REAL,
    PRIMARY KEY (photo, person)
);
CREATE INDEX work_by_person ON work (person, touched_at);

CREATE TABLE comments (
    id INTEGER PRIMARY KEY,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    author TEXT NOT NULL,
    written_at REAL NOT NULL,
    text TEXT NOT NULL,
    x REAL,
    y REAL
);
CREATE INDEX comments_by_photo ON comments (photo);

-- Photos that someone sent from the demo because a prediction was wrong, with that prediction.
CREATE TABLE corrections (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    author TEXT NOT NULL,
    prediction TEXT NOT NULL
);
