//! Published test problems under limits, and harder forms of some. The `g` problems are those of the
//! CEC 2006 suite (Liang and others).

use std::f64::consts::{PI, SQRT_2};

use super::design;
use crate::designs::Best::Least;
use crate::designs::{Design, Response};
use crate::jobs::Variable::{Choice, Integer, Real};

/// The designs.
pub fn all() -> Vec<Design> {
    vec![
        vessel(),
        spring(),
        weld(),
        gearbox(),
        truss(),
        cantilever(),
        column(),
        g04(),
        g06(),
        g07(),
        g09(),
        g24(),
        materials(),
        crashing("vessel, crashing", vessel(), |x| x[2] > 45.0 && x[3] > 120.0 || x[0] < 0.6),
        crashing("column, crashing", column(), |x| x[0] * x[1] < 1.55),
        summed("vessel, summed", vessel()),
        summed("weld, summed", weld()),
        summed("g04, summed", g04()),
    ]
}

/// The same design, whose simulator `crashes` at some points other than the best.
fn crashing(name: &'static str, design: Design, crashes: fn(&[f64]) -> bool) -> Design {
    let simulate = move |x: &[f64]| (design.simulate)(x).filter(|_| !crashes(x));
    Design { name, simulate: Box::new(simulate), ..design }
}

/// The same design, whose simulator gives only the sum of its violations, and so no slack.
fn summed(name: &'static str, design: Design) -> Design {
    let simulate = move |x: &[f64]| {
        let Response { objectives, limits } = (design.simulate)(x)?;
        Some(Response { objectives, limits: vec![limits.iter().map(|it| it.max(0.0)).sum()] })
    };
    Design { name, simulate: Box::new(simulate), ..design }
}

fn vessel() -> Design {
    let (plate, size) = (Real(0.0625, 6.1875), Real(10.0, 200.0));
    design("vessel", [plate, plate, size, size], Least(5885.33), |[shell, head, radius, length]| {
        let material = 0.6224 * shell * radius * length + 1.7781 * head * radius * radius;
        let welding = shell * shell * (3.1661 * length + 19.84 * radius);
        let volume = PI * radius * radius * (length + 4.0 / 3.0 * radius);
        (
            [material + welding],
            [0.0193 * radius - shell, 0.00954 * radius - head, 1_296_000.0 - volume],
        )
    })
}

fn spring() -> Design {
    let variables = [Real(0.05, 2.0), Real(0.25, 1.3), Real(2.0, 15.0)];
    design("spring", variables, Least(0.012_665_2), |[wire, coil, turns]| {
        let deflection = 1.0 - coil.powi(3) * turns / (71_785.0 * wire.powi(4));
        let torsion = (4.0 * coil * coil - wire * coil) / (12_566.0 * (coil - wire) * wire.powi(3));
        let shear = torsion + 1.0 / (5_108.0 * wire * wire) - 1.0;
        let surge = 1.0 - 140.45 * wire / (coil * coil * turns);
        (
            [(turns + 2.0) * coil * wire * wire],
            [deflection, shear, surge, (wire + coil) / 1.5 - 1.0],
        )
    })
}

fn weld() -> Design {
    let variables = [Real(0.1, 2.0), Real(0.1, 10.0), Real(0.1, 10.0), Real(0.1, 2.0)];
    design("weld", variables, Least(1.724_852), |[weld, seam, depth, width]| {
        let reach = (seam / 2.0).hypot((weld + depth) / 2.0);
        let polar =
            2.0 * SQRT_2 * weld * seam * (seam * seam / 12.0 + (weld + depth).powi(2) / 4.0);
        let direct = 6e3 / (SQRT_2 * weld * seam);
        let twisting = 6e3 * (14.0 + seam / 2.0) * reach / polar;
        let shear =
            (direct * direct + direct * twisting * seam / reach + twisting * twisting).sqrt();
        let buckling = 102_372.4 * depth * width.powi(3) * (1.0 - 0.028_234_6 * depth);
        let cost = 1.10471 * weld * weld * seam + 0.04811 * depth * width * (14.0 + seam);
        let bending = 504e3 / (width * depth * depth);
        let sag = 2.1952 / (depth.powi(3) * width);
        ([cost], [shear - 13_600.0, bending - 3e4, weld - width, sag - 0.25, 6e3 - buckling])
    })
}

#[expect(clippy::approx_constant, reason = "the published optimum is of the rounded constant")]
fn gearbox() -> Design {
    let span = Real(7.3, 8.3);
    let variables = [
        Real(2.6, 3.6),
        Real(0.7, 0.8),
        Integer(17, 28),
        span,
        span,
        Real(2.9, 3.9),
        Real(5.0, 5.5),
    ];
    design("gearbox", variables, Least(2994.47), |[face, module, teeth, l1, l2, d1, d2]| {
        let gears =
            0.7854 * face * module * module * (3.3333 * teeth * teeth + 14.9334 * teeth - 43.0934);
        let shafts = 7.4777 * (d1.powi(3) + d2.powi(3)) + 0.7854 * (l1 * d1 * d1 + l2 * d2 * d2);
        let pitch = module * teeth;
        let loads = [
            27.0 / (face * module * pitch),
            397.5 / (face * pitch * pitch),
            1.93 * l1.powi(3) / (pitch * d1.powi(4)),
            1.93 * l2.powi(3) / (pitch * d2.powi(4)),
            ((745.0 * l1 / pitch).powi(2) + 16.9e6).sqrt() / (110.0 * d1.powi(3)),
            ((745.0 * l2 / pitch).powi(2) + 157.5e6).sqrt() / (85.0 * d2.powi(3)),
            pitch / 40.0,
            5.0 * module / face,
            face / (12.0 * module),
            (1.5 * d1 + 1.9) / l1,
            (1.1 * d2 + 1.9) / l2,
        ];
        ([gears + shafts - 1.508 * face * (d1 * d1 + d2 * d2)], loads.map(|load| load - 1.0))
    })
}

fn truss() -> Design {
    design("truss", [Real(0.001, 1.0); 2], Least(263.896), |[outer, middle]| {
        let stiffness = SQRT_2 * outer * outer + 2.0 * outer * middle;
        let stresses = [
            (SQRT_2 * outer + middle) / stiffness,
            middle / stiffness,
            1.0 / (outer + SQRT_2 * middle),
        ];
        ([100.0 * (2.0 * SQRT_2 * outer + middle)], stresses.map(|stress| 2.0 * stress - 2.0))
    })
}

fn cantilever() -> Design {
    design("cantilever", [Real(0.5, 20.0); 5], Least(1.339_956), |sides| {
        let sags =
            sides.iter().zip([61.0, 37.0, 19.0, 7.0, 1.0]).map(|(side, load)| load / side.powi(3));
        ([0.0624 * sides.iter().sum::<f64>()], [sags.sum::<f64>() - 1.0])
    })
}

fn column() -> Design {
    design("column", [Real(2.0, 14.0), Real(0.2, 0.8)], Least(26.4995), |[diameter, wall]| {
        let stress = 2_500.0 / (PI * diameter * wall);
        let buckling = PI * PI * 0.85e6 * (diameter * diameter + wall * wall) / 5e5;
        ([9.8 * diameter * wall + 2.0 * diameter], [stress - 500.0, stress - buckling])
    })
}

fn g04() -> Design {
    let rest = Real(27.0, 45.0);
    let variables = [Real(78.0, 102.0), Real(33.0, 45.0), rest, rest, rest];
    design("g04", variables, Least(-30_665.54), |[a, b, c, d, e]| {
        let u = 85.334407 + 0.0056858 * b * e + 0.0006262 * a * d - 0.0022053 * c * e;
        let v = 80.51249 + 0.0071317 * b * e + 0.0029955 * a * b + 0.0021813 * c * c;
        let w = 9.300961 + 0.0047026 * c * e + 0.0012547 * a * c + 0.0019085 * c * d;
        let cost = 5.3578547 * c * c + 0.8356891 * a * e + 37.293239 * a - 40_792.141;
        ([cost], [u - 92.0, -u, v - 110.0, 90.0 - v, w - 25.0, 20.0 - w])
    })
}

fn g06() -> Design {
    design("g06", [Real(13.0, 100.0), Real(0.0, 100.0)], Least(-6961.81), |[x, y]| {
        let from = |centre: f64| (x - centre).powi(2) + (y - 5.0).powi(2);
        ([(x - 10.0).powi(3) + (y - 20.0).powi(3)], [100.0 - from(5.0), from(6.0) - 82.81])
    })
}

fn g07() -> Design {
    design("g07", [Real(-10.0, 10.0); 10], Least(24.3062), |x| {
        let off = |index: usize, centre: f64| (x[index] - centre).powi(2);
        let first = x[0] * x[0] + x[1] * x[1] + x[0] * x[1] - 14.0 * x[0] - 16.0 * x[1];
        let middle = off(2, 10.0) + 4.0 * off(3, 5.0) + off(4, 3.0) + 2.0 * off(5, 1.0);
        let last = 5.0 * off(6, 0.0) + 7.0 * off(7, 11.0) + 2.0 * off(8, 10.0) + off(9, 7.0);
        let limits = [
            4.0 * x[0] + 5.0 * x[1] - 3.0 * x[6] + 9.0 * x[7] - 105.0,
            10.0 * x[0] - 8.0 * x[1] - 17.0 * x[6] + 2.0 * x[7],
            2.0 * x[1] - 8.0 * x[0] + 5.0 * x[8] - 2.0 * x[9] - 12.0,
            3.0 * off(0, 2.0) + 4.0 * off(1, 3.0) + 2.0 * off(2, 0.0) - 7.0 * x[3] - 120.0,
            5.0 * off(0, 0.0) + 8.0 * x[1] + off(2, 6.0) - 2.0 * x[3] - 40.0,
            off(0, 0.0) + 2.0 * off(1, 2.0) - 2.0 * x[0] * x[1] + 14.0 * x[4] - 6.0 * x[5],
            0.5 * off(0, 8.0) + 2.0 * off(1, 4.0) + 3.0 * off(4, 0.0) - x[5] - 30.0,
            6.0 * x[1] - 3.0 * x[0] + 12.0 * off(8, 8.0) - 7.0 * x[9],
        ];
        ([first + middle + last + 45.0], limits)
    })
}

fn g09() -> Design {
    design("g09", [Real(-10.0, 10.0); 7], Least(680.63), |[a, b, c, d, e, f, g]| {
        let first =
            (a - 10.0).powi(2) + 5.0 * (b - 12.0).powi(2) + c.powi(4) + 3.0 * (d - 11.0).powi(2);
        let last = 10.0 * e.powi(6) + 7.0 * f * f + g.powi(4) - 4.0 * f * g - 10.0 * f - 8.0 * g;
        let limits = [
            2.0 * a * a + 3.0 * b.powi(4) + c + 4.0 * d * d + 5.0 * e - 127.0,
            7.0 * a + 3.0 * b + 10.0 * c * c + d - e - 282.0,
            23.0 * a + b * b + 6.0 * f * f - 8.0 * g - 196.0,
            4.0 * a * a + b * b - 3.0 * a * b + 2.0 * c * c + 5.0 * f - 11.0 * g,
        ];
        ([first + last], limits)
    })
}

/// Its feasible points lie in two regions.
fn g24() -> Design {
    design("g24", [Real(0.0, 3.0), Real(0.0, 4.0)], Least(-5.508_01), |[x, y]| {
        let ceilings = [2.0 + 2.0 * (x * (x - 2.0)).powi(2), 4.0 * ((x - 1.0) * (x - 3.0)).powi(2)];
        ([-x - y], ceilings.map(|ceiling| y - ceiling))
    })
}

/// Ties of one of four materials, which are to carry a load and not stretch much. Five of the last are best.
fn materials() -> Design {
    let variables = [Choice(4), Integer(2, 30), Real(0.2, 5.0), Real(0.1, 1.4)];
    design("materials", variables, Least(26.6066), |[material, ties, radius, angle]| {
        let properties = [(1.0, 1.0, 1.0), (1.7, 2.0, 1.4), (2.1, 3.5, 2.4), (4.0, 5.0, 6.0)];
        let (price, strength, stiffness) = properties[material as usize];
        let (area, load) = (ties * radius * radius, 12.0 / angle.sin());
        let cost = price * area / angle.cos() + 0.5 * ties + 6.0 * radius;
        ([cost], [load / area - strength, load / (area * stiffness * angle.cos()) - 1.5])
    })
}
