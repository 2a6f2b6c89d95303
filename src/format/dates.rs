//! Dates as people write them.

use jiff::civil::Date;

use super::tokenizer;

/// In English, French, German, Spanish, Portuguese, Italian, Dutch, the Scandinavian languages and Russian.
const MONTHS: [&str; 12] = [
    "jan january janvier janv januar enero janeiro gennaio januari января",
    "feb february fevrier fevr februar febrero fevereiro febbraio februari февраля",
    "mar march mars marz marzo marco maart marts марта",
    "apr april avril avr abril aprile апреля",
    "may mai mayo maio maggio mei maj мая",
    "jun june juin juni junio junho giugno июня",
    "jul july juillet juil juli julio julho luglio июля",
    "aug august aout agosto augustus augusti августа",
    "sep sept september septembre septiembre setembro settembre сентября",
    "oct october octobre okt oktober octubre outubro ottobre октября",
    "nov november novembre noviembre novembro ноября",
    "dec december decembre dez dezember diciembre dezembro dicembre desember декабря",
];

const FORMS: [&str; 8] =
    ["%Y %m %d", "%Y %b %d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y", "%d %m %Y", "%m %d %Y"];

/// The date that `text` starts with. `01/02/2026` is none, since it may be read in two ways.
pub fn leading(text: &str) -> Option<Date> {
    let words: Vec<&str> = words(text).take(3).map(without_suffix).collect();
    let plain = match words.first()? {
        packed if packed.len() == 8 && packed.is_ascii() && packed.parse::<u32>().is_ok() => {
            [&packed[..4], &packed[4..6], &packed[6..]].join(" ")
        }
        _ => words.join(" "),
    };
    let readings = FORMS.into_iter().filter_map(|form| Date::strptime(form, &plain).ok());
    let mut readings = readings
        .filter(|date| date.year() > 1900 && plain.split(' ').any(|word| word.parse() == Ok(date.year())));
    readings.next().filter(|first| readings.all(|other| other == *first))
}

/// The same, for a text that holds nothing else.
pub fn whole(text: &str) -> Option<Date> {
    leading(text).filter(|_| words(text).count() <= 3)
}

/// The first date in a text that may say more, in any language of [`MONTHS`] or in East Asian order.
/// Records' files are read with [`whole`], whose results are stored and so must not change.
pub fn first_in(text: &str) -> Option<Date> {
    let text = tokenizer::fold(text).replace(['年', '月', '日', '년', '월', '일'], " ");
    let words = words(&text).filter(|word| !["of", "de", "del"].contains(word));
    let words: Vec<&str> = words.map(|word| english_month(word).unwrap_or(word)).collect();
    // A later start could join the end of an unclear date to what follows it.
    let is_start =
        |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) || english_month(word).is_some();
    leading(&words[words.iter().position(is_start)?..].join(" "))
}

fn english_month(word: &str) -> Option<&'static str> {
    MONTHS.iter().find(|names| names.split(' ').any(|name| name == word)).map(|names| &names[..3])
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// `9th` is `9`, and so is the `9T10` of a time.
fn without_suffix(word: &str) -> &str {
    word.split(char::is_alphabetic).next().filter(|digits| !digits.is_empty()).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_only_where_it_can_mean_one_day() {
        let spellings = [
            "2024-03-25",
            "2024/3/25",
            "20240325",
            "25.03.2024",
            "3/25/2024",
            "March 25th, 2024",
            "25 Mar 2024",
        ];
        for text in spellings {
            assert_eq!(whole(text), Date::new(2024, 3, 25).ok(), "{text}");
        }
        assert_eq!(leading("2024-03-25T10:00:00Z"), Date::new(2024, 3, 25).ok());
        assert_eq!(
            ["01/02/2024", "2024-02-30", "25/03/24", "0012-3-4", "soon", "25 Mar 2024 or so"].map(whole),
            [None; 6]
        );
    }

    #[test]
    fn a_date_is_found_among_other_words_and_in_other_languages() {
        for text in [
            "Monday, 25th of March 2024",
            "le 25 mars 2024",
            "25. März 2024",
            "25 de março de 2024",
            "2024年3月25日",
            "Accepted (2024-03-25)",
        ] {
            assert_eq!(first_in(text), Date::new(2024, 3, 25).ok(), "{text}");
        }
        assert_eq!(["01/02/2024 10:30", "May 2024", "YYYY-MM-DD"].map(first_in), [None; 3]);
    }
}
