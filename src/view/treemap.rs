//! Divides a rectangle into tiles of given areas that are as near to squares as the order allows.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    /// The rectangle less a margin, and a further strip at its top.
    pub fn inset(self, margin: f64, top: f64) -> Self {
        Self {
            x: self.x + margin,
            y: self.y + margin + top,
            width: (self.width - 2.0 * margin).max(0.0),
            height: (self.height - 2.0 * margin - top).max(0.0),
        }
    }

    pub fn rounded(self) -> Self {
        let [x, y, width, height] =
            [self.x, self.y, self.width, self.height].map(|n| (n * 10.0).round() / 10.0);
        Self { x, y, width, height }
    }

    fn flipped(self) -> Self {
        Self { x: self.y, y: self.x, width: self.height, height: self.width }
    }
}

/// One tile for each weight, in order. The weights are positive, and best given largest first.
pub fn squarify(weights: &[f64], mut room: Rect) -> Vec<Rect> {
    let mut tiles = Vec::with_capacity(weights.len());
    let scale = room.width * room.height / weights.iter().sum::<f64>();
    let areas: Vec<f64> = weights.iter().map(|weight| weight * scale).collect();
    let mut rest = areas.as_slice();
    while !rest.is_empty() {
        let is_wide = room.width >= room.height;
        let mut upright = if is_wide { room } else { room.flipped() };
        let side = upright.height.max(f64::EPSILON);
        let improves =
            |count: &usize| worst_ratio(&rest[..=*count], side) <= worst_ratio(&rest[..*count], side);
        let (column, later) = rest.split_at(1 + (1..rest.len()).take_while(improves).count());
        let width = (column.iter().sum::<f64>() / side).max(f64::EPSILON);
        let mut y = upright.y;
        for area in column {
            let tile = Rect { x: upright.x, y, width, height: area / width };
            tiles.push(if is_wide { tile } else { tile.flipped() });
            y += tile.height;
        }
        (upright.x, upright.width) = (upright.x + width, upright.width - width);
        (room, rest) = (if is_wide { upright } else { upright.flipped() }, later);
    }
    tiles
}

fn worst_ratio(areas: &[f64], side: f64) -> f64 {
    let square = (areas.iter().sum::<f64>() / side).powi(2);
    areas.iter().map(|area| (square / area).max(area / square)).fold(1.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_have_their_share_of_the_room_and_do_not_overlap() {
        let weights = [40.0, 12.0, 12.0, 5.0, 1.0, 1.0, 1.0];
        let tiles = squarify(&weights, Rect { x: 10.0, y: 20.0, width: 120.0, height: 60.0 });
        for (index, (tile, weight)) in tiles.iter().zip(weights).enumerate() {
            assert!((tile.width * tile.height - weight * 100.0).abs() < 1e-6);
            assert!(tile.x + tile.width < 130.001 && tile.y + tile.height < 80.001, "{tile:?}");
            let before = |a: &Rect, b: &Rect| a.x + a.width < b.x + 1e-6 || a.y + a.height < b.y + 1e-6;
            assert!(tiles[..index].iter().all(|other| before(other, tile) || before(tile, other)));
        }
    }
}
