// Drafts for the built-in sample, in words that none of its reports use as they stand.

export const ORIGINAL_TITLE = "Notes edited offline are overwritten after reconnecting";

export const DUPLICATE = {
  title: "Edits I made offline are lost when I reconnect",
  body: "I changed a note on the train with no connection. Once I was online again, sync put the old server version back and my text was gone.",
};

export const OTHER = {
  title: "Quokka stickers would brighten the export dialog",
  body: "A zeppelin flying past the progress bar would also do.",
};

/** A report of the sample that is fixed, and of another topic and component than the original. */
export const FIXED = { id: "222", title: "Images are missing from exported PDFs" };

export const GIBBERISH = "xkqj wvbn plrt";
