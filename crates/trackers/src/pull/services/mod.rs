//! Each kind of tracker's API.

mod bugzilla;
mod gitea;
mod github;
mod gitlab;
mod jira;
mod redmine;
mod trac;

use super::api::Api;
use super::client::Client;
use super::{Address, Kind, Result};

pub fn connect<'a>(address: &Address, client: &Client<'a>) -> Result<Box<dyn Api + 'a>> {
    let client = client.clone();
    Ok(match address.kind {
        Kind::GitHub => Box::new(github::GitHub::new(client)?),
        Kind::GitLab => Box::new(gitlab::GitLab(client)),
        Kind::Gitea => Box::new(gitea::Gitea::new(client)?),
        Kind::Jira => Box::new(jira::Jira::new(client)?),
        Kind::Bugzilla => Box::new(bugzilla::Bugzilla::new(client)?),
        Kind::Redmine => Box::new(redmine::Redmine::new(client)?),
        Kind::Trac => Box::new(trac::Trac(client)),
    })
}
