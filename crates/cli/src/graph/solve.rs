//! Computes the Grundy values of a graph's file.

use anyhow::{Result, bail};
use grundy_formats::{EdgeSource, Edges, Format};
use grundy_values::{Method, Nimber, Solution, SumSolution, Values};
use grundy_values::{solve, solve_sums, solve_with_cycles};

use super::file::{GraphFile, SourceError};
use super::request::Request;
use crate::args::graph::describe_method;
use crate::output::Report;
use crate::usage::UsageError;

pub(super) enum GameSolution<S = Edges<'static>> {
    Graph(Solution<S>),
    Sums(SumSolution),
}

impl<'a> Request<'a> {
    pub(super) fn solve(&'a self) -> Result<(GraphFile<'a>, GameSolution)> {
        self.read(|file, edges| match file.format() {
            Format::Sums => file.solve_sums(edges).map(GameSolution::Sums),
            _ => file.solve_graph(edges).map(GameSolution::Graph),
        })
    }
}

impl GraphFile<'_> {
    pub(super) fn solve_graph<S: EdgeSource<Error: SourceError>>(
        &self,
        edges: S,
    ) -> Result<Solution<S>> {
        let options = self.request.options;
        let result = match options.allow_cycles {
            true => solve_with_cycles(edges, options.method),
            false => solve(edges, options.method),
        };
        result.map_err(|error| self.explain_solver_error(error))
    }

    fn solve_sums(&self, edges: Edges<'_>) -> Result<SumSolution> {
        if self.request.options.allow_cycles {
            bail!(UsageError("--allow-cycles does not apply to --format sums"));
        }
        if !matches!(self.request.options.method, Method::Auto | Method::Search) {
            bail!(UsageError(
                "--format sums is always solved by a search; leave out --method"
            ));
        }
        solve_sums(edges.into_moves()).map_err(|error| self.explain_solver_error(error))
    }

    /// Adds the details that every report on a graph starts with. `method` is `None` if it has a cycle.
    pub(super) fn add_details(&self, edge_count: u64, method: Option<Method>, report: &mut Report) {
        report.add_detail("nodes", self.labels().len());
        report.add_detail("edges", edge_count);
        let method = method.map(describe_method);
        report.add_detail(
            "method",
            method.as_ref().map_or("cyclic", |it| it.get_name()),
        );
    }
}

impl<S: EdgeSource> GameSolution<S> {
    pub(super) fn values(&self) -> &Values {
        match self {
            Self::Graph(solution) => solution,
            Self::Sums(solution) => solution,
        }
    }

    /// The number of edges, or of moves into sums.
    pub(super) fn edge_count(&self) -> u64 {
        match self {
            Self::Graph(solution) => solution.edge_count(),
            Self::Sums(solution) => solution.move_count(),
        }
    }

    pub(super) fn add_details(&self, file: &GraphFile, report: &mut Report) {
        if !report.shows_details() {
            return;
        }
        let (values, method) = match self {
            Self::Graph(solution) => (self.values(), solution.method()),
            Self::Sums(_) => (self.values(), Some(Method::Search)),
        };
        file.add_details(self.edge_count(), method, report);
        if let Some(position) = &file.position {
            report.add_detail("nim_sum", values.nim_sum(position).map(|Nimber(sum)| sum));
            report.add_detail("outcome", values.outcome(position).as_str());
        }
    }
}
