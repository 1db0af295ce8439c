//! A report as one record has it, until its file has shown how to read its dates.

use dejabug_report::{Comment, Report, Status};
use jiff::Timestamp;

use crate::dates::{Date, is_in_future};
use crate::field::Field;
use crate::links::Claim;
use crate::node::Name;
use crate::record::Record;
use crate::{DateOrder, Error, Options, Place, limits};

pub struct Version {
    pub report: Report,
    pub claims: Vec<Claim>,
    pub place: Place,
    /// Another id, by which a file of links may name it.
    pub alias: Option<String>,
    /// Its state, if only a closing date tells what that means.
    pub own_state: Option<Name>,
    created: Option<Date>,
    updated: Option<Date>,
    resolved: Option<Date>,
    comments: Vec<(Option<Date>, String)>,
}

impl Version {
    pub fn new(record: &Record, id: String, place: Place, options: &Options) -> Result<Self, Error> {
        let (claims, comments) = (record.claims(&id), record.comments());
        let report = record.report(id, comments.is_some(), options);
        limits::check(&report, claims.iter().flat_map(|it| [&*it.duplicate, &it.original]))
            .map_err(|cause| place.error(cause))?;
        Ok(Self {
            created: record.date(Field::Created).map_err(|cause| place.error(cause))?,
            updated: record.updated(),
            resolved: record
                .date(Field::Resolved)
                .ok()
                .flatten()
                .filter(|_| report.status != Some(Status::Open)),
            comments: comments.unwrap_or_default(),
            alias: record.word(Field::Alias).filter(|&it| it != report.id).map(str::to_owned),
            own_state: record.own_state(),
            report,
            claims,
            place,
        })
    }

    /// The order of day and month, if one of its dates shows it.
    pub fn date_order(&self) -> Option<DateOrder> {
        [self.created, self.updated, self.resolved].into_iter().flatten().find_map(Date::order)
    }

    /// Whether only its id can tell when it was filed.
    pub fn is_only_numbered(&self) -> bool {
        self.created.is_none() && self.report.id.ends_with(char::is_numeric)
    }

    pub fn reopen(&mut self) {
        (self.report.status, self.resolved) = (Some(Status::Open), None);
    }

    /// Gives the report its dates. Only that of its filing must be readable.
    pub fn settle(&mut self, calendar: &mut Calendar) -> Result<(), Error> {
        if self.created.is_some_and(|date| date.read_as(calendar.order).is_none()) {
            return Err(self.place.error(match calendar.order {
                None => "its date is ambiguous, as 01/02/2024 is; say --dates dmy for the day first, or --dates mdy for the month",
                Some(_) => "its date has day and month in another order than the rest; write dates as 2024-03-01",
            }));
        }
        let report = &mut self.report;
        [report.created, report.updated, report.resolved] =
            [self.created, self.updated, self.resolved].map(|date| calendar.read(date));
        report.comments = calendar.comments(std::mem::take(&mut self.comments));
        Ok(())
    }
}

/// Reads one file's dates.
pub struct Calendar {
    order: Option<DateOrder>,
    /// How many were in the future.
    pub in_future: usize,
}

impl Calendar {
    pub fn new(order: Option<DateOrder>) -> Self {
        Self { order, in_future: 0 }
    }

    pub fn read(&mut self, date: Option<Date>) -> Option<Timestamp> {
        let time = date?.read_as(self.order)?;
        let is_true = !is_in_future(time);
        self.in_future += usize::from(!is_true);
        is_true.then_some(time)
    }

    pub fn comments(&mut self, comments: Vec<(Option<Date>, String)>) -> Vec<Comment> {
        comments.into_iter().map(|(date, body)| Comment { created: self.read(date), body }).collect()
    }
}
