//! `graph pack`.

use anyhow::{Result, bail};
use grundy_formats::packed::Writer;
use grundy_values::{Error, Method};

use super::request::Request;
use crate::output::Output;
use crate::usage::UsageError;

pub(super) fn pack_graph(request: &Request<'_>, output: &mut Output) -> Result<()> {
    let options = request.options;
    if options.method == Method::Sweep {
        bail!(UsageError("a packed file always holds levels"));
    }
    let (file, rows) = request.read(|file, mut edges| {
        file.reject_sums()?;
        file.store_rows(&mut edges)
    })?;
    let writer = Writer::new(&rows);
    if writer.has_cycle() && !options.allow_cycles {
        drop(writer);
        let cycle = rows.find_cycle().unwrap_or_default();
        return Err(file.explain_solver_error(<Error>::Cycle(cycle)));
    }
    let counts = file.position.is_some().then_some(&file.counts[..]);
    writer.write(file.labels(), counts, output)?;
    Ok(())
}
