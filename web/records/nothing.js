// Stands in for what @sabaki/sgf needs only to read files in Node.js.
