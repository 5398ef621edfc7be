CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,       -- the file in photos/
    stem_key TEXT NOT NULL UNIQUE,   -- case-folded, since many disks ignore case
    sha256 TEXT NOT NULL,
    source TEXT NOT NULL,            -- its path within the folder or zip that it came from
    height INTEGER NOT NULL,
    width INTEGER NOT NULL,
    split TEXT CHECK (split IN ('train', 'valid', 'test')),
    review TEXT NOT NULL DEFAULT 'open'
        CHECK (review IN ('open', 'submitted', 'approved', 'returned')),
    -- The rest sums up the Labelme file, so that lists need not read it.
    file_stamp TEXT NOT NULL DEFAULT '',
    revision INTEGER NOT NULL DEFAULT 0,
    done TEXT NOT NULL DEFAULT '[]',
    shape_counts TEXT NOT NULL DEFAULT '{}',
    unusable INTEGER NOT NULL DEFAULT 0,
    unsure INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX photos_by_hash ON photos (sha256);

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
