//! Looking into a solved game: advice at one point of play, and the HTML explorer.
