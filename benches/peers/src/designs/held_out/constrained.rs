//! Engineering designs with one objective, under limits in their own units.

use std::f64::consts::{PI, TAU};

use super::{design, respond};
use crate::designs::{Best, Design};
use crate::jobs::Variable::{Choice, Integer, LogReal, Real};

const GRAVITY: f64 = 9.81;
const VACUUM_PERMEABILITY: f64 = 4e-7 * PI;
/// Of a warm winding, in ohm metres.
const COPPER_RESISTIVITY: f64 = 2.1e-8;

pub(super) fn all() -> Vec<Design> {
    vec![
        steriliser(),
        heating_main(),
        stirred_reactor(),
        solenoid(),
        canal(),
        heat_sink(),
        buck_converter(),
        launcher(),
        survey_drone(),
        amplifier(),
        servo_motor(),
        water_network(),
    ]
}

/// The running cost of a milk steriliser that must destroy spores and enzymes without browning.
fn steriliser() -> Design {
    let variables = [Real(110.0, 155.0), LogReal(0.5, 600.0)];
    design("steriliser", variables, Best::Least(2.52624), |[celsius, hold]| {
        let exposure = hold + 1.5;
        let decades = |d_value: f64, z_value: f64| {
            exposure / d_value * 10f64.powf((celsius - 121.0) / z_value)
        };
        let steam = 0.04 * (celsius - 90.0);
        let fouling = ((celsius - 140.0) / 9.0).exp();
        let spores = 9.0 - decades(25.0, 10.5);
        let protease = 10f64.powf(-decades(60.0, 32.0)) - 0.1;
        let browning = decades(1.0, 26.0) - 190.0;
        respond(&[steam + fouling + 0.02 * hold], &[spores, protease, browning])
    })
}

/// The yearly cost of a buried hot-water main whose water may cool by one kelvin.
fn heating_main() -> Design {
    let variables = [LogReal(0.04, 0.4), Real(0.01, 0.25)];
    design("heating main", variables, Best::Least(64_697.2), |[bore, insulation]| {
        let (length, flow, density) = (4000.0, 12.0, 965.0);
        let speed = flow / (density * PI / 4.0 * bore * bore);
        let friction = 0.184 * (speed * bore / 3.3e-7).powf(-0.2);
        let pressure_drop = friction * length / bore * density * speed * speed / 2.0;
        let pump_watts = pressure_drop * flow / density / 0.7;
        let casing = bore + 2.0 * insulation;
        let resistance = (casing / bore).ln() / (TAU * 0.03) + 0.35;
        let cooling = 85.0 * (1.0 - (-length / (resistance * flow * 4200.0)).exp());
        let foam = PI / 4.0 * (casing * casing - bore * bore);
        let cost = length * (60.0 * bore.powf(1.1) + 120.0 * foam) + 0.9 * pump_watts;
        respond(&[cost], &[cooling - 1.0])
    })
}

/// The price of a cooled tank reactor. It crashes on thermal runaway, close to the optimum.
fn stirred_reactor() -> Design {
    let variables = [LogReal(0.5, 30.0), Real(325.0, 400.0), LogReal(8.0, 160.0)];
    design("stirred reactor", variables, Best::Least(112.08), |[volume, kelvin, coil_area]| {
        let residence = volume / 0.002;
        let arrhenius = |activation: f64| (activation * (1.0 / 340.0 - 1.0 / kelvin)).exp();
        let damkohler = 1e-3 * arrhenius(9000.0) * residence;
        let degradation = 6e-6 * arrhenius(14000.0) * residence;
        let conversion = damkohler / (1.0 + damkohler);
        let impurity = conversion * degradation / (1.0 + degradation);
        let (full_heat, feed_capacity, conductance) = (2400.0, 8.0, 0.5 * coil_area);
        let heat_slope = full_heat * conversion * (1.0 - conversion) * 9000.0 / kelvin.powi(2);
        if heat_slope > feed_capacity + conductance {
            return None;
        }
        let duty = full_heat * conversion - feed_capacity * (kelvin - 295.0);
        let coolant = kelvin - duty / conductance;
        let price = 40.0 * volume.powf(0.6) + 3.0 * coil_area.powf(0.8);
        respond(&[price], &[0.8 - conversion, 1e6 * impurity - 42_000.0, 288.0 - coolant])
    })
}

/// The mass in grams of a 24 V valve solenoid that must pull hard, stay cool and act fast.
fn solenoid() -> Design {
    let variables = [LogReal(1e-4, 8e-4), Real(0.015, 0.12), Real(0.002, 0.03)];
    design("solenoid", variables, Best::Least(240.587), |[wire, length, build]| {
        let (bobbin, pole_area) = (0.014, 1.1e-4);
        let turns = 0.85 * length * build / (wire + 3e-5).powi(2);
        let wire_length = turns * PI * (bobbin + build);
        let wire_area = PI / 4.0 * wire * wire;
        let resistance = COPPER_RESISTIVITY * wire_length / wire_area;
        let current = 24.0 / resistance;
        let gap = 0.002 + length / 150.0;
        let flux_density = 1.5 * (VACUUM_PERMEABILITY * turns * current / gap / 1.5).tanh();
        let force = flux_density.powi(2) * pole_area / (2.0 * VACUUM_PERMEABILITY);
        let outside = bobbin + 2.0 * build;
        let surface = PI * outside * (length + outside / 2.0);
        let warming = 24.0 * current / (18.0 * surface);
        let lag = turns * turns * VACUUM_PERMEABILITY * pole_area / gap / resistance;
        let mass =
            8960.0 * wire_length * wire_area + 7800.0 * (pole_area * length + 0.001 * surface);
        respond(&[1e3 * mass], &[15.0 - force, warming - 70.0, lag - 0.02, current - 0.6])
    })
}

/// The cost of a metre of lined irrigation canal that carries 18 cubic metres a second.
fn canal() -> Design {
    let variables = [Real(0.5, 10.0), Real(0.5, 4.0), Real(0.3, 3.0), LogReal(5e-5, 5e-3)];
    design("canal", variables, Best::Least(611.64), |[bed, depth, side_slope, grade]| {
        let section = |height: f64| height * (bed + side_slope * height);
        let perimeter = |height: f64| bed + 2.0 * height * side_slope.hypot(1.0);
        let area = section(depth);
        let speed = (area / perimeter(depth)).powf(2.0 / 3.0) * grade.sqrt() / 0.016;
        let top_width = bed + 2.0 * side_slope * depth;
        let froude = speed / (GRAVITY * area / top_width).sqrt();
        let bank = depth + 0.3 + speed * speed / (2.0 * GRAVITY);
        let bank_safety = 0.55 * side_slope + 1.6 / bank;
        let digging = 9.0 * section(bank) * (1.0 + 0.12 * bank);
        let cost = digging + 28.0 * perimeter(bank) + 6.0 * top_width + 1.5e5 * grade;
        respond(&[cost], &[18.0 - speed * area, speed - 1.7, froude - 0.6, 1.4 - bank_safety])
    })
}

/// The mass in grams of a fan-cooled aluminium heat sink under a 120 W chip.
fn heat_sink() -> Design {
    let variables = [
        Integer(8, 48),
        LogReal(3e-4, 1.5e-3),
        Real(0.01, 0.07),
        Real(0.04, 0.16),
        Real(0.002, 0.014),
    ];
    design(
        "heat sink",
        variables,
        Best::Least(232.441),
        |[fins, thickness, height, length, base]| {
            let (width, conductivity) = (0.08, 200.0);
            let gap = (width - fins * thickness) / (fins - 1.0);
            let open_area = (fins - 1.0) * gap * height;
            // The fan's straight characteristic meets the laminar drag and the entrance loss.
            let linear = 12.0 * 1.9e-5 * length / (gap * gap * open_area) + 60.0 / 0.016;
            let quadratic = 0.8 / (open_area * open_area);
            let flow = 120.0 / (linear + (linear * linear + 240.0 * quadratic).sqrt());
            let speed = flow / open_area;
            let graetz = 4.0 * gap * gap * speed / (2.3e-5 * length);
            let film = (7.54f64.powi(3) + 6.3 * graetz).cbrt() * 0.027 / (2.0 * gap);
            let fin_number = height * (2.0 * film / (conductivity * thickness)).sqrt();
            let conductance = film * 2.0 * fins * height * length * fin_number.tanh() / fin_number;
            let air_capacity = 1150.0 * flow;
            let convection = 1.0 / (air_capacity * (1.0 - (-conductance / air_capacity).exp()));
            let spreading = (length * width / 9e-4).ln() / (8.0 * PI * conductivity * base);
            let junction = 35.0 + 120.0 * (convection + spreading + 0.08);
            let mass = 2.7e6 * length * (width * base + fins * thickness * height);
            respond(&[mass], &[junction - 72.0, height / thickness - 60.0, 0.0015 - gap])
        },
    )
}

/// The volume in cubic centimetres of a converter from 48 V to 12 V at 10 A.
fn buck_converter() -> Design {
    let variables = [
        LogReal(5e4, 2e6),
        LogReal(1e-6, 1e-4),
        LogReal(1e-5, 1e-3),
        LogReal(1.0, 30.0),
        Real(2.0, 14.0),
    ];
    design("buck converter", variables, Best::Least(6.64058), |x| {
        let [frequency, inductance, capacitance, die_area, current_density] = x;
        let ripple = 9.0 / (inductance * frequency);
        let peak = 10.0 + ripple / 2.0;
        let mean_square = 100.0 + ripple * ripple / 12.0;
        let choke = 3.0 * (inductance * peak * peak * 5e3 / current_density).powf(0.75);
        let switch_loss = mean_square * 0.06 / die_area + frequency * (2.5e-6 + 4e-7 * die_area);
        let copper_loss = 0.007 * current_density.powi(2) * choke;
        let core_loss = 0.9 * choke * (frequency / 2e5).powf(1.4) * (ripple / peak).powf(2.4);
        let choke_loss = copper_loss + core_loss;
        let output_ripple = ripple * (1.0 / (8.0 * frequency) + 4e-7) / capacitance;
        let droop =
            5.0 / (0.6 * frequency * capacitance) + inductance * 12.5 / (36.0 * capacitance);
        let volume = choke + 1.2e4 * capacitance + 0.9 * switch_loss + 0.03 * die_area;
        let limits = [
            0.972 - 120.0 / (120.0 + switch_loss + choke_loss),
            1e3 * output_ripple - 25.0,
            droop - 0.3,
            45.0 * choke_loss / choke.powf(2.0 / 3.0) - 40.0,
            peak - 13.0,
        ];
        respond(&[volume], &limits)
    })
}

/// The lift-off tonnes of a two-stage launcher. It crashes where the first nozzle's flow separates.
fn launcher() -> Design {
    let variables = [
        LogReal(30.0, 400.0),
        LogReal(3.0, 60.0),
        Real(1.1, 2.2),
        Real(40.0, 220.0),
        Real(6.0, 45.0),
        LogReal(20.0, 300.0),
    ];
    design("launcher", variables, Best::Least(63.4104), |x| {
        let [lower_fuel, upper_fuel, thrust_ratio, chamber_bar, lower_nozzle, upper_nozzle] = x;
        let exit_bar = 0.21 * chamber_bar * lower_nozzle.powf(-1.25);
        if exit_bar < 0.3 {
            return None;
        }
        let exhaust = |expansion: f64| 3750.0 - 1500.0 * expansion.powf(-0.3);
        let pump_bleed = 1.0 - 2.5e-4 * chamber_bar;
        let lower_exhaust = pump_bleed * exhaust(lower_nozzle) - 600.0 * lower_nozzle / chamber_bar;
        let upper_dry = 1.6 + upper_fuel * (0.08 + 1e-4 * upper_nozzle);
        let upper = upper_dry + upper_fuel;
        let engine_share = thrust_ratio * (0.008 + 3e-5 * chamber_bar + 5e-5 * lower_nozzle);
        let lift_off = (upper + 1.055 * lower_fuel + 1.0) / (1.0 - engine_share);
        let burnout = lift_off - lower_fuel;
        let staging = lower_exhaust * (lift_off / burnout).ln();
        let boost = exhaust(upper_nozzle) * (upper / upper_dry).ln();
        let losses = 700.0 + 850.0 / (thrust_ratio - 0.5) + 8.0 * upper;
        let limits = [
            7700.0 + losses - staging - boost,
            thrust_ratio * lift_off / burnout - 6.0,
            0.048 * (upper * upper_nozzle).sqrt() - 1.8,
            chamber_bar.powf(0.8) * lift_off.powf(-0.1) - 30.0,
            21.0 * thrust_ratio.powf(1.5) - 42.0,
        ];
        respond(&[lift_off], &limits)
    })
}

/// The mass of an electric survey aircraft that flies 150 km and can be launched by hand.
fn survey_drone() -> Design {
    let variables = [
        Real(1.2, 4.5),
        Real(0.12, 0.5),
        Real(0.08, 0.18),
        Real(13.0, 30.0),
        LogReal(0.4, 6.0),
        LogReal(100.0, 1500.0),
        LogReal(5.0, 150.0),
    ];
    design("survey drone", variables, Best::Least(3.91361), |x| {
        let [span, chord, thickness_ratio, cruise, battery, motor_watts, cap_mm2] = x;
        let area = span * chord;
        let mass =
            1.8 + 1.1 * battery + motor_watts / 1200.0 + 0.9 * area + 0.0032 * cap_mm2 * span;
        let weight = GRAVITY * mass;
        let pressure = 0.6 * cruise * cruise;
        let lift = weight / (pressure * area);
        let skin = 0.074 * (cruise * chord / 1.5e-5).powf(-0.2);
        let form = 1.0 + 2.0 * thickness_ratio + 120.0 * thickness_ratio.powi(3);
        let induced = lift * lift * chord / (0.85 * PI * span);
        let drag = pressure * (area * (2.05 * skin * form + induced) + 0.006);
        let range_km = 0.55 * 580.0 * battery / drag;
        let most_lift = 1.45 - 40.0 * (thickness_ratio - 0.14).powi(2);
        let stall = (weight / (0.6 * area * most_lift)).sqrt();
        let climb = (0.55 * motor_watts - drag * cruise) / weight;
        let spar_depth = 0.9 * thickness_ratio * chord;
        let stress_mpa = 5.0 * weight * span / 8.0 / (cap_mm2 * spar_depth);
        let tip_rise = stress_mpa / 9e4 * span * span / (8.0 * spar_depth);
        let limits = [
            150.0 - range_km,
            stall - 10.5,
            3.0 - climb,
            stress_mpa - 400.0,
            tip_rise / span - 0.04,
            1.5 * stall - cruise,
        ];
        respond(&[mass], &limits)
    })
}

/// The microwatts of a two-stage amplifier with Miller compensation, driving 5 pF.
fn amplifier() -> Design {
    let variables = [
        LogReal(5.0, 300.0),
        LogReal(20.0, 1500.0),
        LogReal(4.0, 400.0),
        LogReal(2.0, 100.0),
        LogReal(10.0, 800.0),
        Real(0.2, 2.0),
        Real(0.2, 1.5),
        LogReal(0.4, 8.0),
    ];
    design("amplifier", variables, Best::Least(240.716), |x| {
        // Microamperes, micrometres and picofarads, so that poles are in radians a microsecond.
        let [tail, drive, pair_width, mirror_width, out_width, in_length, out_length, miller] = x;
        let transconductance = |current: f64, shape: f64| {
            let inversion = current / (0.4 * shape);
            current / 0.035 / (0.5 + (0.25 + inversion).sqrt())
        };
        let pair = transconductance(tail / 2.0, pair_width / in_length);
        let mirror = transconductance(tail / 2.0, mirror_width / in_length);
        let output = transconductance(drive, out_width / out_length);
        let gain = pair * in_length / (0.06 * tail) * output * out_length / (0.12 * drive);
        let gate = 0.005 * out_width * out_length;
        let load = 5.0 + 0.002 * out_width;
        let crossover = pair / miller;
        let output_pole = output / (load + gate + load * gate / miller);
        let mirror_pole = mirror / (0.01 * mirror_width * in_length + 0.001 * pair_width);
        let poles_and_zero = [output_pole, mirror_pole, output / miller];
        let lag: f64 = poles_and_zero.iter().map(|at| (crossover / at).atan().to_degrees()).sum();
        let noise = 148.0 * ((1.0 + mirror / pair) / pair).sqrt();
        let mismatch = 1.0 / pair_width + (mirror / pair).powi(2) / mirror_width;
        let gate_area = 2.0 * (pair_width + mirror_width) * in_length + out_width * out_length;
        let limits = [
            76.0 - 20.0 * gain.log10(),
            20.0 - crossover / TAU,
            lag - 30.0,
            12.0 - tail / miller,
            noise - 13.0,
            5.0 * (mismatch / in_length).sqrt() - 1.2,
            gate_area + 200.0 * miller - 900.0,
        ];
        respond(&[1.8 * (tail + drive + 10.0)], &limits)
    })
}

/// The material cost of a 25 N m magnet motor. It crashes where the teeth saturate deeply.
fn servo_motor() -> Design {
    let variables = [
        Choice(3),
        Integer(2, 8),
        Real(0.025, 0.07),
        Real(0.03, 0.15),
        Real(0.001, 0.008),
        Real(0.008, 0.03),
        Real(0.3, 0.7),
        Real(0.003, 0.016),
        Real(2.0, 10.0),
    ];
    design("servo motor", variables, Best::Least(54.9422), |x| {
        let [grade, pole_pairs, radius, stack, magnet, slot, tooth_share, yoke, current_density] =
            x;
        // Remanence in tesla, coercivity in amperes a metre, and the price of a kilogram.
        let (remanence, coercivity, magnet_price) =
            [(1.2, 7e5, 85.0), (0.42, 2.6e5, 9.0), (1.05, 1.2e6, 130.0)][grade as usize];
        let air_gap = 0.001;
        let pole_pitch = PI * radius / pole_pairs;
        let leakage = 1.0 + 2.0 * (magnet + air_gap) / pole_pitch;
        let gap_flux = remanence * magnet / (magnet + 1.15 * air_gap) / leakage;
        let tooth_flux = gap_flux / tooth_share;
        if tooth_flux > 2.3 {
            return None;
        }
        let yoke_flux = gap_flux * pole_pitch / (PI * yoke);
        let slot_area = TAU * radius * slot * (1.0 - tooth_share) + PI * slot * slot;
        let loading = 0.42e6 * current_density * slot_area / (TAU * radius);
        let torque = 1.3 * TAU * radius * radius * stack * gap_flux * loading;
        let copper = 0.42 * slot_area * (stack + 1.3 * pole_pitch + 0.01);
        let outside = radius + slot + yoke;
        let teeth_mass = 7650.0 * TAU * radius * tooth_share * slot * stack;
        let yoke_mass = 7650.0 * TAU * (outside - yoke / 2.0) * yoke * stack;
        let iron_loss = 0.8
            * pole_pairs.powf(1.5)
            * (teeth_mass * tooth_flux.powi(2) + yoke_mass * yoke_flux.powi(2));
        let loss = COPPER_RESISTIVITY * (1e6 * current_density).powi(2) * copper + iron_loss;
        let warming = loss / (35.0 * TAU * outside * (stack + outside));
        let fault_field = 2.5 * loading * pole_pitch / 2.0 / (magnet + air_gap);
        let magnet_mass = 7500.0 * 0.8 * TAU * radius * magnet * stack;
        let rotor_mass = 7650.0 * PI * radius * radius * stack;
        let steel = 2.5 * (teeth_mass + yoke_mass + 0.6 * rotor_mass);
        let cost = magnet_price * magnet_mass + 14.0 * 8960.0 * copper + steel + 0.6 * pole_pairs;
        let limits = [
            25.0 - torque,
            warming - 80.0,
            tooth_flux - 1.7,
            yoke_flux - 1.5,
            (fault_field - coercivity) / 1e3,
            2e3 * outside - 140.0,
            rotor_mass * radius * radius / 2.0 - 0.006,
        ];
        respond(&[cost], &limits)
    })
}

/// The cost in thousands of a pump and eight branching pipes that keep every tap under pressure.
fn water_network() -> Design {
    // Each pipe ends at a node of its own. Node 0 is the pump.
    const FROM: [usize; 8] = [0, 1, 2, 3, 1, 5, 2, 5];
    const LENGTH: [f64; 8] = [1200.0, 800.0, 650.0, 900.0, 1100.0, 700.0, 500.0, 1400.0];
    const FLOW: [f64; 8] = [0.15, 0.075, 0.04, 0.015, 0.06, 0.02, 0.018, 0.012];
    const GROUND: [f64; 8] = [8.0, 14.0, 24.0, 17.0, 11.0, 22.0, 19.0, 6.0];
    let mut variables = [LogReal(0.08, 0.6); 10];
    variables[0] = Choice(3);
    variables[1] = Real(45.0, 95.0);
    design(
        "water network",
        variables,
        Best::Least(1_211.57),
        |[material, pump_head, bores @ ..]| {
            // The Hazen-Williams coefficient, and the price of a metre as a power of the bore.
            let (smoothness, price, exponent): (f64, f64, f64) =
                [(115.0, 620.0, 1.15), (148.0, 1250.0, 1.6), (130.0, 800.0, 1.25)]
                    [material as usize];
            let mut heads = [pump_head; 9];
            let mut shortfalls = [0.0; 8];
            let mut cost = 7500.0 * pump_head;
            for (pipe, bore) in bores.into_iter().enumerate() {
                let gradient = 10.67 * (FLOW[pipe] / smoothness).powf(1.852) / bore.powf(4.87);
                heads[pipe + 1] = heads[FROM[pipe]] - gradient * LENGTH[pipe];
                shortfalls[pipe] = GROUND[pipe] + 25.0 - heads[pipe + 1];
                cost += LENGTH[pipe] * price * bore.powf(exponent);
            }
            respond(&[cost / 1e3], &shortfalls)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In the order of the designs.
    const BEST_POINTS: [&[f64]; 12] = [
        &[129.9709, 29.9638],
        &[0.09053039, 0.1047396],
        &[1.774309, 360.5111, 38.50201],
        &[0.0002913329, 0.06900406, 0.006037952],
        &[3.257801, 1.868485, 1.289253, 0.0006272452],
        &[38.0, 0.0006447367, 0.0386842, 0.0511572, 0.009188448],
        &[260995.1, 8.975905e-6, 0.000135067, 7.277728, 7.061782],
        &[46.63413, 9.44129, 1.587401, 117.9426, 28.19726, 118.092],
        &[2.493863, 0.1809444, 0.1150654, 14.96246, 1.232531, 280.7219, 14.75758],
        &[21.891, 101.8406, 30.69095, 2.000001, 174.448, 1.598021, 0.2, 1.387085],
        &[
            0.0,
            6.0,
            0.05036031,
            0.07762763,
            0.001259392,
            0.01454297,
            0.3767648,
            0.00509672,
            6.192013,
        ],
        &[
            1.0, 73.08383, 0.3139716, 0.2328487, 0.1893765, 0.1334376, 0.2155055, 0.1515101,
            0.1162877, 0.1071194,
        ],
    ];

    #[test]
    fn best_points_are_feasible_and_have_the_stated_value() {
        for (design, point) in all().into_iter().zip(BEST_POINTS) {
            let Best::Least(least) = design.best else { panic!("{} has a front", design.name) };
            let response = (design.simulate)(point).expect(design.name);
            let mut settings = design.variables.iter().zip(point);
            assert!(
                settings.all(|(of, x)| (of.at(0.0)..=of.at(1.0)).contains(x)),
                "{}",
                design.name
            );
            assert!(response.limits.iter().all(|&limit| limit <= 0.0), "{}", design.name);
            assert!((response.objectives[0] / least - 1.0).abs() < 1e-4, "{}", design.name);
        }
    }
}
