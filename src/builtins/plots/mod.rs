//! Plots, as values. They are drawn with doubles, since no picture shows more digits than those.

mod axis;
mod svg;
mod text;

use axis::Axis;

use super::calculus::value_at;
use crate::number::{Context, Number};
use crate::value::{Args, Builtin, Host, Measure, Object, Result, RuntimeError, Truth, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::hosted("plot(f_or_xs, a_or_ys, b?, title:, log:)", plot)
        .doc("A plot of a function, or a list of them, from a to b; or of the points with these xs and ys. `log` is \"x\", \"y\" or \"xy\".")
        .example("type(plot([sin, cos], 0, 2pi, title: \"waves\"))", "plot"),
    Builtin::plain("histogram(xs, title:)", histogram)
        .doc("A plot of how many of the numbers fall in each of some equal ranges.")
        .example("type(histogram([1, 2, 2, 3]))", "plot"),
];

/// How many places a function is sampled at.
const SAMPLES: usize = 1_200;

type Point = (f64, f64);

enum Marks {
    /// A name, and the unbroken runs of points.
    Curves(Vec<(String, Vec<Vec<Point>>)>),
    Dots(Vec<Point>),
    /// Each bar's left edge and height, and the width of them all.
    Bars(Vec<Point>, f64),
}

struct Plot {
    title: String,
    x: Axis,
    y: Axis,
    marks: Marks,
}

/// Turns the values along one axis into doubles.
#[derive(Default)]
struct Scale {
    unit: Measure,
    is_log: bool,
}

impl Scale {
    /// One for x, and one for y.
    fn pair(args: Args<'_>) -> Result<[Self; 2]> {
        let axes = match args.option("log") {
            None | Some(Value::Bool(Truth::False)) => "",
            Some(Value::Bool(Truth::True)) => "y",
            Some(Value::String(text)) if matches!(&***text, "x" | "y" | "xy") => text,
            Some(_) => {
                return Err(RuntimeError::new("`log` names the axes: \"x\", \"y\" or \"xy\""));
            }
        };
        Ok(['x', 'y'].map(|axis| Self { unit: Measure::default(), is_log: axes.contains(axis) }))
    }

    fn place(&self, amount: f64) -> f64 {
        if self.is_log { amount.log10() } else { amount }
    }

    fn double(&mut self, value: &Value, context: &Context) -> Result<f64> {
        match self.unit.amount(value, context)?.number()?.to_f64(context)? {
            Some(x) if self.is_log && x <= 0.0 => {
                Err(RuntimeError::new("a logarithmic axis has only values above zero"))
            }
            Some(x) if x.abs() < 1e300 => Ok(self.place(x)),
            _ => Err(RuntimeError::new("the number is too large or too small to plot")),
        }
    }

    fn doubles(&mut self, args: Args<'_>, index: usize) -> Result<Vec<f64>> {
        let all = args.items(index)?.convert(|item| self.double(&item, args.context))?;
        if all.is_empty() {
            Err(RuntimeError::new("the list is empty, so there is nothing to plot"))
        } else {
            Ok(all)
        }
    }

    fn axis(&self, range: Point, linear: fn(Point) -> Axis) -> Axis {
        let mut axis = if self.is_log { Axis::decades(range) } else { linear(range) };
        axis.unit = self.unit.label();
        axis
    }
}

fn extent(values: impl Iterator<Item = f64>) -> Point {
    values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

fn finish(args: Args<'_>, x: Axis, y: Axis, marks: Marks) -> Result<Value> {
    let title = args.option("title").map_or(Ok(String::new()), |it| it.to_text(args.context))?;
    Ok(Value::object(Plot {
        title: crate::base::abbreviate(&title.replace('\n', " "), 70),
        x,
        y,
        marks,
    }))
}

/// Cuts a curve where it has no value, and at each pole or jump. Also says whether it may have a pole.
fn runs(
    points: &[Point],
    at: &mut dyn FnMut(f64) -> Result<f64>,
) -> Result<(Vec<Vec<Point>>, bool)> {
    let (mut runs, mut has_pole) = (vec![Vec::new()], false);
    let rise = |index: usize| {
        points.get(index..index.saturating_add(2)).map_or(0.0, |pair| pair[1].1 - pair[0].1)
    };
    for (index, &point) in points.iter().enumerate().filter(|(_, point)| !point.1.is_nan()) {
        runs.last_mut().expect("there is one").push(point);
        let mut is_broken = rise(index).is_nan();
        let is_steepest = [index.wrapping_sub(1), index + 1]
            .iter()
            .all(|&it| rise(it).is_nan() || rise(it).abs() < rise(index).abs());
        if is_steepest && !is_broken {
            // Halving the step shrinks a smooth rise, keeps a jump, and grows at a pole.
            let (mut low, mut high) = (point, points[index + 1]);
            for _ in 0..12 {
                let x = (low.0 + high.0) / 2.0;
                let middle = (x, at(x)?);
                *(if (middle.1 - low.1).abs() > (high.1 - middle.1).abs() {
                    &mut high
                } else {
                    &mut low
                }) = middle;
            }
            let growth = ((high.1 - low.1) / rise(index)).abs();
            is_broken = growth.is_nan() || growth > 0.5;
            has_pole |= growth.is_nan() || growth > 4.0;
        }
        has_pole |= rise(index).is_nan() || index > 0 && rise(index - 1).is_nan();
        if is_broken {
            runs.push(Vec::new());
        }
    }
    runs.retain(|run| !run.is_empty());
    Ok((runs, has_pole))
}

fn plot(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let context = args.context;
    let Some(end) = args.get(2) else { return scatter(args) };
    let [mut across, mut up] = Scale::pair(args)?;
    let (from, to) =
        extent([across.double(&args[1], context)?, across.double(end, context)?].into_iter());
    let functions = if args[0].is_function() { vec![args[0].clone()] } else { args.to_vec(0)? };
    if from == to || !(1..=svg::COLORS.len()).contains(&functions.len()) {
        return Err(RuntimeError::new(
            "a plot needs two different ends, and from 1 to 6 functions",
        ));
    }
    let (mut curves, mut heights) = (Vec::new(), Vec::new());
    for (number, function) in (1..).zip(&functions) {
        let mut at = |x: f64| {
            let x =
                across.unit.value(Number::Float(if across.is_log { 10_f64.powf(x) } else { x }));
            let y = value_at(host, function, x, &mut up.unit, context)?
                .and_then(|y| y.stored_f64())
                .map(|y| up.place(y));
            Ok(y.filter(|y| y.abs() < 1e300).unwrap_or(f64::NAN))
        };
        let places = (0..=SAMPLES).map(|index| from + (to - from) * index as f64 / SAMPLES as f64);
        let points = places.map(|x| Ok((x, at(x)?))).collect::<Result<Vec<_>>>()?;
        let (runs, may_have_pole) = runs(&points, &mut at)?;
        let mut ys: Vec<_> = runs.iter().flatten().map(|point| point.1).collect();
        ys.sort_by(f64::total_cmp);
        if let [least, .., most] = ys[..] {
            // Next to a pole the values are left to run off the picture.
            let (low, high) = (ys[ys.len() / 12], ys[ys.len() - 1 - ys.len() / 12]);
            let room = if may_have_pole && high > low { (high - low) / 2.0 } else { f64::MAX };
            heights.extend([least.max(low - room), most.min(high + room)]);
        }
        let name = function.preview(40, context).replace("<function ", "").replace('>', "");
        curves.push((if name == "lambda" { format!("function {number}") } else { name }, runs));
    }
    if heights.is_empty() {
        return Err(RuntimeError::new("the function has no value between these ends"));
    }
    finish(
        args,
        across.axis((from, to), |it| Axis::exactly(it.0, it.1)),
        up.axis(extent(heights.into_iter()), Axis::around),
        Marks::Curves(curves),
    )
}

fn scatter(args: Args<'_>) -> Result<Value> {
    if args[0].is_function() {
        return Err(
            RuntimeError::new("a function's plot needs two ends").hint("write `plot(f, 0, 10)`")
        );
    }
    let [mut across, mut up] = Scale::pair(args)?;
    let (xs, ys) = (across.doubles(args, 0)?, up.doubles(args, 1)?);
    if xs.len() != ys.len() {
        return Err(RuntimeError::new(format!("there are {} xs but {} ys", xs.len(), ys.len())));
    }
    let [x, y] = [(across, &xs), (up, &ys)]
        .map(|(scale, all)| scale.axis(extent(all.iter().copied()), Axis::around));
    finish(args, x, y, Marks::Dots(xs.into_iter().zip(ys).collect()))
}

fn histogram(args: Args<'_>) -> Result<Value> {
    let mut across = Scale::default();
    let xs = across.doubles(args, 0)?;
    let (least, most) = extent(xs.iter().copied());
    let mut width =
        axis::round_step(axis::widened((least, most)), (xs.len() as f64).sqrt().clamp(4.0, 24.0));
    if xs.iter().all(|x| x.fract() == 0.0) {
        width = width.max(1.0);
    }
    // The nudge keeps 0.3 out of the bar that ends at 3 × 0.1.
    let bar = |x: f64| (x / width + 1e-9).floor();
    let mut bars: Vec<_> = (0..=(bar(most) - bar(least)) as usize)
        .map(|it| ((bar(least) + it as f64) * width, 0.0))
        .collect();
    xs.iter().for_each(|&x| bars[(bar(x) - bar(least)) as usize].1 += 1.0);
    let x =
        across.axis((bars[0].0, bars[bars.len() - 1].0 + width), |it| Axis::exactly(it.0, it.1));
    let y = Axis::around((0.0, bars.iter().map(|bar| bar.1).fold(4.0, f64::max)));
    finish(args, x, y, Marks::Bars(bars, width))
}

impl Object for Plot {
    fn type_name(&self) -> &'static str {
        "plot"
    }

    fn write(&self, out: &mut String, _: &Context) -> Result<()> {
        out.push_str("<plot>");
        Ok(())
    }

    fn picture(&self, color: bool, _: &Context) -> Option<Result<String>> {
        Some(Ok(text::draw(self, color)))
    }

    fn svg(&self) -> Option<String> {
        Some(svg::draw(self))
    }

    fn extra_bytes(&self) -> usize {
        size_of::<Point>()
            * match &self.marks {
                Marks::Curves(curves) => curves.len() * SAMPLES,
                Marks::Dots(points) | Marks::Bars(points, _) => points.len(),
            }
    }
}
