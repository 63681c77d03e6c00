//! Designs that trade one objective against another.

use std::f64::consts::{PI, TAU};

use super::{design, respond};
use crate::designs::{Best, Design};
use crate::jobs::Variable::{Choice, Integer, LogReal, Real};

pub(super) fn all() -> Vec<Design> {
    vec![suspension(), flywheel(), retrofit(), oil_cooler(), battery_cell()]
}

/// Body acceleration against the variation of tyre load, for a quarter car on a rough road.
fn suspension() -> Design {
    let variables = [LogReal(6e3, 8e4), LogReal(200.0, 8e3), Real(1.2e5, 3e5)];
    let best = Best::Front { reference: [0.9, 490.0], hypervolume: 18.2155 };
    design("suspension", variables, best, |[spring, damper, tyre]| {
        let (body, wheel, roughness) = (320.0, 40.0, 1.5e-4);
        let total: f64 = body + wheel;
        let shaking = (total * spring * spring / damper + tyre * damper) / (body * body);
        let bounce = total.powi(3) * spring * spring / (body * body * damper);
        let hop = wheel * tyre * (tyre - 2.0 * total * spring / body) / damper;
        let damping = (total / body).powi(2) * tyre * damper;
        // Soft springs reach the bump stops, and soft tyres the rim.
        let travel = (roughness * total / damper).sqrt() + 300.0 / spring;
        let acceleration = (roughness * shaking).sqrt() * (1.0 + (travel / 0.04).powi(4));
        let tyre_load =
            (roughness * (bounce + hop + damping)).sqrt() * (1.0 + (1e5 / tyre).powi(4));
        respond(&[acceleration, tyre_load], &[])
    })
}

/// Mass against standby loss, for a steel flywheel that stores a kilowatt hour.
fn flywheel() -> Design {
    let variables = [Real(0.12, 0.6), Real(0.2, 0.9), LogReal(0.03, 0.5), LogReal(300.0, 3000.0)];
    let best = Best::Front { reference: [580.0, 65.0], hypervolume: 14_127.2 };
    design("flywheel", variables, best, |[radius, bore_share, height, spin]| {
        let hollow = bore_share * bore_share;
        let rim_mass = 7800.0 * PI * radius * radius * (1.0 - hollow) * height;
        let energy = rim_mass * radius * radius * (1.0 + hollow) * spin * spin / 4.0;
        let hoop_stress = 7800.0 * (spin * radius).powi(2) * (0.825 + 0.175 * hollow);
        let housing = 60.0 * TAU * radius * (radius + height);
        let windage = 2e-5 * spin.powf(2.8) * radius.powf(3.6) * (radius + 2.5 * height);
        let bearings = 1.2e-4 * rim_mass * spin;
        let limits = [1.0 - energy / 3.6e6, hoop_stress / 1e6 - 700.0, height - 1.4 * radius];
        respond(&[rim_mass + housing, windage + bearings], &limits)
    })
}

/// Outlay in thousands against yearly megawatt hours bought, for the renovation of a house.
fn retrofit() -> Design {
    let variables =
        [Real(0.0, 0.3), Real(0.0, 0.45), Choice(3), LogReal(0.6, 10.0), Real(0.0, 0.92)];
    let best = Best::Front { reference: [54.0, 39.0], hypervolume: 1_574.13 };
    design("retrofit", variables, best, |[wall, roof, glazing, leakage, recovery]| {
        // The U-value, the share of sunlight let in, and the price.
        let (window_u, sunlight, window_price) =
            [(2.8, 0.75, 0.0), (1.2, 0.62, 7.0), (0.7, 0.5, 12.5)][glazing as usize];
        let fabric = 150.0 / (0.7 + wall / 0.035) + 90.0 / (0.9 + roof / 0.04) + 28.0 * window_u;
        let air = 130.0 * (0.06 * leakage + 0.4 * (1.0 - recovery / (1.0 + 0.08 * leakage)));
        let losses = 0.075 * (fabric + air + 25.0);
        let gains = 2.5 + 4.5 * sunlight;
        let heating = losses * (-gains / losses).exp();
        let fans = 0.12 * recovery / (1.0 - recovery);
        let scaffolding = 5.0 * (1.0 - (-wall / 0.015).exp());
        let sealing = 5.0 * (leakage.powf(-0.7) - 10f64.powf(-0.7));
        let ventilation = 4.0 * recovery.sqrt() + fans;
        let insulation = scaffolding + 48.0 * wall + 16.0 * roof;
        respond(&[insulation + window_price + sealing + ventilation, heating + fans], &[])
    })
}

/// Price against pumping watts, for a shell-and-tube cooler that must remove 300 kW from oil.
fn oil_cooler() -> Design {
    let variables = [
        Integer(40, 400),
        Real(0.01, 0.03),
        Real(1.0, 6.0),
        Real(1.25, 1.8),
        LogReal(0.08, 0.9),
        LogReal(3.0, 30.0),
    ];
    let best = Best::Front { reference: [9200.0, 1550.0], hypervolume: 8_451_970.0 };
    design("oil cooler", variables, best, |[tubes, bore, length, pitch, baffles, water]| {
        let shell = 1.15 * pitch * bore * tubes.sqrt() + 0.03;
        let water_speed = water / (1e3 * tubes / 2.0 * PI / 4.0 * bore * bore);
        let water_reynolds = water_speed * bore / 8e-7;
        let water_film = 0.027 * water_reynolds.powf(0.8) / bore;
        let oil_speed = 0.007 / (shell * baffles * (1.0 - 1.0 / pitch));
        let oil_reynolds = oil_speed * bore / 8e-6;
        let oil_film = 0.2 * oil_reynolds.powf(0.6) / bore;
        let area = tubes * PI * bore * length;
        let conductance = area / (1.0 / water_film + 1.0 / oil_film + 3e-4);
        let (oil_capacity, water_capacity): (f64, f64) = (12e3, 4180.0 * water);
        let joint = (1.0 / oil_capacity).hypot(1.0 / water_capacity);
        let mixing = joint / (conductance * joint / 2.0).tanh();
        let duty = 2.0 * 60.0 / (1.0 / oil_capacity + 1.0 / water_capacity + mixing);
        let water_heads = 0.63 * water_reynolds.powf(-0.25) * length / bore + 5.0;
        let water_drop = water_heads * 500.0 * water_speed * water_speed + 60.0 * water * water;
        let rows_crossed = tubes.sqrt() * length / baffles;
        let oil_drop = 2.0 * oil_reynolds.powf(-0.2) * rows_crossed * 430.0 * oil_speed * oil_speed;
        let pumping = (water_drop * water / 1e3 + 0.007 * oil_drop) / 0.7;
        let price = 260.0 * area.powf(0.85) + 2500.0 * shell * length + 9.0 * tubes;
        let limits = [
            300.0 - duty / 1e3,
            0.5 - water_speed,
            length / shell - 12.0,
            baffles - 1.5 * shell,
            oil_drop / 1e3 - 50.0,
            water_drop / 1e3 - 50.0,
        ];
        respond(&[price, pumping], &limits)
    })
}

/// Kilograms a kilowatt hour against minutes to charge, for the electrodes of a lithium cell.
fn battery_cell() -> Design {
    let variables = [
        Real(25.0, 130.0),
        Real(30.0, 170.0),
        Real(0.18, 0.5),
        Real(0.2, 0.55),
        LogReal(2.0, 15.0),
        Real(0.01, 0.1),
        Real(5.0, 20.0),
        LogReal(0.4, 6.0),
    ];
    let best = Best::Front { reference: [12.0, 110.0], hypervolume: 851.255 };
    design("battery cell", variables, best, |x| {
        // Lengths are in micrometres, and amounts are for a square centimetre.
        let [cathode, anode, cathode_pores, anode_pores, particle, carbon, foil, c_rate] = x;
        let cathode_solid = cathode * (1.0 - cathode_pores);
        let anode_solid = anode * (1.0 - anode_pores);
        let capacity = 0.08 * cathode_solid * (1.0 - carbon);
        let anode_capacity = 0.075 * anode_solid;
        let electrolyte = cathode * cathode_pores + anode * anode_pores + 8.0;
        let milligrams =
            0.45 * cathode_solid + 0.22 * anode_solid + 0.12 * electrolyte + 0.58 * foil + 4.0;
        let anode_ohms = 0.004 * anode / anode_pores.powi(2) + 90.0 * particle / anode_solid;
        let cathode_ohms = cathode * (0.004 / cathode_pores.powf(1.5) + 5e-4 / carbon.powf(1.3));
        let ohms = anode_ohms + cathode_ohms + 40.0 / foil + 3.0;
        let amperes = c_rate * capacity / 1e3;
        let film_loss = 0.18 * anode_capacity / (capacity * particle);
        let energy = capacity * (1.0 - film_loss.tanh()) * (3.7 - ohms * capacity / 1e3);
        let minutes = 48.0 / c_rate * (1.0 + 2.0 * amperes * ohms);
        let plating_margin =
            0.085 + 0.08 * (1.0 - capacity / anode_capacity) - amperes * anode_ohms;
        let warming = 4e5 * amperes * amperes * ohms / milligrams;
        let limits = [
            1.1 - anode_capacity / capacity,
            -1e3 * plating_margin,
            warming - 25.0,
            2.0 - capacity,
        ];
        respond(&[milligrams / energy, minutes], &limits)
    })
}
