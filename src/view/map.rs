//! The picture of a folder: one tile of equal area for each file, textured by its standing.

use serde::Serialize;

use super::files::{best_first, folder_href, path_href};
use super::html::shorten;
use super::treemap::{Rect, squarify};
use crate::knowledge::coverage::FileCounts;
use crate::knowledge::file_tree::{FileTree, Folder, last_name};
use crate::model::vocabulary::FileStanding;

/// Files smaller than this, in square pixels, are drawn together.
const MIN_TILE_AREA: f64 = 70.0;
/// Below this, so few names would fit that they would only be noise.
const MIN_NAMED_AREA: f64 = 2600.0;
/// A folder narrower than this is drawn without what it holds.
const MIN_FRAME_SIDE: f64 = 24.0;
const LABEL_HEIGHT: f64 = 15.0;
const LETTER_WIDTH: f64 = 6.1;
const MIN_LETTERS: usize = 5;

#[derive(Serialize)]
pub struct Map {
    width: f64,
    height: f64,
    shapes: Vec<Shape>,
    has_flags: bool,
}

#[derive(Serialize)]
struct Shape {
    rect: Rect,
    href: String,
    title: String,
    label: Option<String>,
    /// `None` for a folder's frame.
    standing: Option<FileStanding>,
    is_flagged: bool,
}

enum Piece<'a> {
    Folder(&'a str, &'a Folder),
    File(&'a str),
    /// This many of the folder's files, which have one standing.
    Group(FileStanding, usize),
}

impl Piece<'_> {
    fn count(&self) -> usize {
        match self {
            Piece::Folder(_, folder) => folder.counts.total,
            Piece::File(_) => 1,
            Piece::Group(_, count) => *count,
        }
    }
}

impl Map {
    /// A folder of few files gets a lower picture rather than huge tiles.
    pub fn new(tree: &FileTree, path: &str, width: f64, max_height: f64) -> Self {
        let mut map = Self { width, height: max_height, shapes: Vec::new(), has_flags: false };
        if let Some(folder) = tree.folders.get(path) {
            map.height = (60.0 + folder.counts.total as f64 * 7000.0 / width).min(max_height).round();
            map.fill(tree, path, folder, Rect { x: 0.0, y: 0.0, width, height: map.height });
        }
        map.has_flags = map.shapes.iter().any(|shape| shape.is_flagged);
        map
    }

    fn fill(&mut self, tree: &FileTree, path: &str, folder: &Folder, room: Rect) {
        let inside =
            folder.folders.iter().filter_map(|path| Some(Piece::Folder(path, tree.folders.get(path)?)));
        let mut pieces: Vec<Piece> = inside.collect();
        if room.width * room.height / folder.counts.total as f64 >= MIN_TILE_AREA {
            pieces.extend(folder.files.iter().map(|path| Piece::File(path)));
        } else {
            let mut own = FileCounts::default();
            folder
                .files
                .iter()
                .filter_map(|path| tree.files.get(path))
                .for_each(|file| own.add(file.authority()));
            pieces.extend(best_first(&own).map(|(standing, count)| Piece::Group(standing, count)));
        }
        self.place(tree, path, pieces, room);
    }

    fn place(&mut self, tree: &FileTree, path: &str, mut pieces: Vec<Piece>, room: Rect) {
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.count()));
        let weights: Vec<f64> = pieces.iter().map(|piece| piece.count() as f64).collect();
        for (piece, tile) in pieces.into_iter().zip(squarify(&weights, room)) {
            match piece {
                Piece::Folder(path, folder) if tile.width.min(tile.height) < MIN_FRAME_SIDE => {
                    let groups =
                        best_first(&folder.counts).map(|(standing, count)| Piece::Group(standing, count));
                    self.place(tree, path, groups.collect(), tile);
                }
                Piece::Folder(path, folder) => {
                    let frame = tile.inset(1.0, 0.0);
                    let label = label(last_name(path), frame).filter(|_| frame.height > 3.0 * LABEL_HEIGHT);
                    let room = frame.inset(2.0, if label.is_some() { LABEL_HEIGHT } else { 0.0 });
                    let (examined, total) =
                        (folder.counts.of(FileStanding::Examined), folder.counts.to_examine());
                    let title = format!("{path}/: {examined} of {total} examined");
                    let href = folder_href(path);
                    self.shapes.push(Shape {
                        rect: frame.rounded(),
                        href,
                        title,
                        label,
                        standing: None,
                        is_flagged: false,
                    });
                    self.fill(tree, path, folder, room);
                }
                Piece::File(path) => {
                    let Some(file) = tree.files.get(path) else { continue };
                    let (rect, standing) = (tile.inset(1.0, 0.0).rounded(), file.authority());
                    self.shapes.push(Shape {
                        rect,
                        href: path_href(tree, path).unwrap_or_default(),
                        title: format!("{path}: {}", standing.label().to_lowercase()),
                        label: label(last_name(path), rect)
                            .filter(|_| tile.width * tile.height >= MIN_NAMED_AREA),
                        standing: Some(standing),
                        is_flagged: !file.open_findings.is_empty(),
                    });
                }
                Piece::Group(standing, count) => self.shapes.push(Shape {
                    rect: tile.inset(0.4, 0.0).rounded(),
                    href: folder_href(path),
                    title: format!("{path}/: {count} {}", standing.label().to_lowercase()),
                    label: None,
                    standing: Some(standing),
                    is_flagged: false,
                }),
            }
        }
    }
}

fn label(name: &str, rect: Rect) -> Option<String> {
    let letters = ((rect.width - 6.0) / LETTER_WIDTH) as usize;
    (rect.height > LABEL_HEIGHT + 3.0 && letters >= MIN_LETTERS.min(name.len()))
        .then(|| shorten(name, letters))
}
