//! The words of `--grade`, each perhaps with a share: `easy=9`.

use crate::cli::one_of;
use crate::{Grade, Recipe};
use anyhow::{Result, bail};
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command, Error, error::ErrorKind};
use std::ffi::OsStr;

pub(super) type GradeShare = (Grade, Option<f64>);

/// A parser of its own, so that the help and the completions still list the grades.
#[derive(Clone)]
pub(super) struct GradeParser;

impl TypedValueParser for GradeParser {
    type Value = GradeShare;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<GradeShare, Error> {
        let text = value.to_string_lossy();
        let (word, share) = text.split_once('=').map_or((&*text, None), |(word, share)| (word, Some(share)));
        let grade = one_of(&Grade::ALL, Grade::word).parse_ref(command, arg, word.as_ref())?;
        let share = share.map(str::parse).transpose().map_err(|_| {
            let message = format!("the share in '{text}' is no number: write it like easy=9,hard=1\n");
            Error::raw(ErrorKind::InvalidValue, message).with_cmd(command)
        })?;
        Ok((grade, share))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Grade::ALL.into_iter().map(|grade| PossibleValue::new(grade.word()))))
    }
}

pub(super) fn with_grades(recipe: Recipe, grades: &[GradeShare]) -> Result<Recipe> {
    let shares: Vec<_> = grades.iter().filter_map(|&(grade, share)| Some((grade, share?))).collect();
    if shares.is_empty() {
        Ok(recipe.grades(grades.iter().map(|&(grade, _)| grade)))
    } else if shares.len() == grades.len() {
        Ok(recipe.grade_shares(shares))
    } else {
        bail!("--grade needs a share for every grade or for none, such as easy=9,hard=1")
    }
}
