//! Who sits on whom.

use crate::id::Id;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ride {
    pub vehicle: u64,
    pub seat: Id,
}

impl Ride {
    /// Riders, each on the one below.
    pub const MAX_STACK: usize = 16;
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "BTreeMap<u64, Ride>", into = "BTreeMap<u64, Ride>")]
pub(crate) struct Rides {
    by_rider: BTreeMap<u64, Ride>,
    /// Each vehicle, and a rider of it.
    by_vehicle: BTreeSet<(u64, u64)>,
}

impl Rides {
    pub fn get(&self, rider: u64) -> Option<&Ride> {
        self.by_rider.get(&rider)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &Ride)> {
        self.by_rider.iter().map(|(rider, ride)| (*rider, ride))
    }

    pub fn riders_of(&self, vehicle: u64) -> impl Iterator<Item = (u64, &Ride)> {
        self.by_vehicle.range((vehicle, 0)..=(vehicle, u64::MAX)).map(|(_, rider)| (*rider, &self.by_rider[rider]))
    }

    /// What an entity rides, then what that rides, and so on.
    pub fn stack_under(&self, rider: u64) -> impl Iterator<Item = u64> {
        std::iter::successors(self.get(rider), |ride| self.get(ride.vehicle))
            .map(|ride| ride.vehicle)
            .take(Ride::MAX_STACK)
    }

    /// How many riders the tallest stack on an entity has.
    pub fn height_on(&self, vehicle: u64) -> usize {
        let above =
            |level: &Vec<u64>| Some(level.iter().flat_map(|&id| self.riders_of(id)).map(|(rider, _)| rider).collect());
        std::iter::successors(Some(vec![vehicle]), above)
            .skip(1)
            .take(Ride::MAX_STACK)
            .take_while(|level| !level.is_empty())
            .count()
    }

    pub fn insert(&mut self, rider: u64, ride: Ride) {
        self.remove(rider);
        self.by_vehicle.insert((ride.vehicle, rider));
        self.by_rider.insert(rider, ride);
    }

    pub fn remove(&mut self, rider: u64) -> Option<Ride> {
        self.by_rider.remove(&rider).inspect(|ride| _ = self.by_vehicle.remove(&(ride.vehicle, rider)))
    }
}

impl From<BTreeMap<u64, Ride>> for Rides {
    fn from(by_rider: BTreeMap<u64, Ride>) -> Self {
        Self { by_vehicle: by_rider.iter().map(|(rider, ride)| (ride.vehicle, *rider)).collect(), by_rider }
    }
}

impl From<Rides> for BTreeMap<u64, Ride> {
    fn from(rides: Rides) -> Self {
        rides.by_rider
    }
}
