//! Inputs that differ a little from a case, and so keep most of the rules that nobody wrote down.

use super::edit::{Edit, Role, Survey};
use crate::generate::dice::Dice;
use crate::language::format::Format;
use crate::read::document::Document;

/// A valid input that is a few edits away from `document`, if such edits are found.
pub fn vary(format: &Format, document: &Document, seed: u64) -> Option<String> {
    let mut dice = Dice::new(seed);
    let mut left = dice.pick(&[1, 1, 2, 2, 3, 5]);
    let mut survey = format.survey(document);
    let mut varied: Option<(Document, String)> = None;
    for _ in 0..20 {
        let edit = any_edit(&survey, &mut dice)?;
        if let Some(changed) =
            format.edited(varied.as_ref().map_or(document, |(document, _)| document), &edit)
        {
            survey = format.survey(&changed.0);
            varied = Some(changed);
            left -= 1;
        }
        if left == 0 {
            break;
        }
    }
    varied.map(|(_, text)| text)
}

fn any_edit(survey: &Survey, dice: &mut Dice) -> Option<Edit> {
    let sites = &survey.sites;
    // Each field is as likely as another, however many values it has.
    let mut roles: Vec<Role> = Vec::new();
    for site in sites {
        if !roles.contains(&site.role) {
            roles.push(site.role);
        }
    }
    let role = *roles.get(dice.below(roles.len()))?;
    let peers: Vec<_> = (0..sites.len()).filter(|at| sites[*at].role == role).collect();
    let (at, other) = (dice.pick(&peers), dice.pick(&peers));
    let site = sites[at];
    if role == Role::Length {
        let length = site.value as usize;
        if length == 0 || dice.one_in(3) {
            return Some(Edit::set([(at, site.value + dice.between(1, 3))]));
        }
        let start = dice.below(length);
        let more = dice.any_length((length - start - 1) as i128) as usize;
        return Some(Edit::cut(survey, at, start..start + 1 + more));
    }
    let values: Vec<_> = (0..8).map(|_| sites[dice.below(sites.len())].value).collect();
    let style = dice.style(true);
    Some(match dice.below(8) {
        0 | 1 => Edit::set([(at, site.value + dice.pick(&[-2, -1, -1, 1, 1, 2]))]),
        2 if at != other => Edit::set([(at, sites[other].value), (other, site.value)]),
        3 if at != other => Edit::set([(at, sites[other].value)]),
        4 if at != other => {
            let is_between = |peer: &&usize| (at.min(other)..=at.max(other)).contains(*peer);
            Edit::set(peers.iter().filter(is_between).map(|peer| (*peer, site.value)))
        }
        _ => Edit::set([(at, dice.number(style, site.range, (1, 1), &values))]),
    })
}

/// `text` with a few of its numbers or letters replaced by others like them. Its layout stays.
pub fn vary_text(text: &str, seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let letters: Vec<char> = text.chars().collect();
    let mut pieces: Vec<String> = letters
        .chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit())
        .map(String::from_iter)
        .collect();
    let class = |piece: &str| {
        piece.chars().next().map(|c| (c.is_ascii_digit(), c.is_lowercase(), c.is_uppercase()))
    };
    let mut open: Vec<_> =
        (0..pieces.len()).filter(|at| pieces[*at].starts_with(char::is_alphanumeric)).collect();
    // A number that the text starts with is most likely a count.
    open.retain(|at| *at > 0 || !text.trim().contains('\n'));
    for _ in 0..if open.is_empty() { 0 } else { 1 + dice.below(3) } {
        let at = dice.pick(&open);
        let alike: Vec<_> = open
            .iter()
            .copied()
            .filter(|other| class(&pieces[*other]) == class(&pieces[at]))
            .collect();
        let numbers =
            alike.iter().filter_map(|other| pieces[*other].parse::<i64>().ok().map(i128::from));
        pieces[at] = match numbers.clone().min().zip(numbers.max()) {
            Some((low, high)) if dice.one_in(2) => dice.between(low, high).to_string(),
            _ => pieces[dice.pick(&alike)].clone(),
        };
    }
    pieces.concat()
}
