//! The forms for lists and partitions.

use super::Rule;
use crate::model::Number;
use crate::model::part::Form;
use crate::model::spaces::{ModelSpace, NestedSpace};
use crate::model::summaries::{Cargo, Closures, PeakLoads, Summarise, TimeWindows, Timing, Window};
use crate::{ListsSpace, RuleFault, SearchSpace};

impl<'a, S: ModelSpace, N: Number> Rule<'a, S, N> {
    /// Adds `cost(list, total)` for each list, empty ones too, where the total is of its items' amounts.
    pub fn loads(
        &mut self,
        amount: impl Fn(usize) -> N + Send + Sync + 'a,
        cost: impl Fn(usize, N) -> N + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: NestedSpace,
    {
        self.add_over_lists(Form::Loads { amount: Box::new(amount), cost: Box::new(cost) })
    }

    /// Adds `cost(list, items)` for each list, empty ones too. It is called again for each list that
    /// a move changes, so say what you can with the other forms.
    pub fn each_list(&mut self, cost: impl Fn(usize, &[usize]) -> N + Send + Sync + 'a) -> &mut Self
    where
        S: NestedSpace,
    {
        self.add([], self.parts.space.lists(), Form::EachList(Box::new(cost)))
    }

    /// Adds a part that keeps something for each item and each list.
    fn add_over_lists(&mut self, form: Form<'a, S::Value, N>) -> &mut Self
    where
        S: NestedSpace,
    {
        let (items, lists) = (self.parts.space.size(), self.parts.space.lists());
        self.add([], items.saturating_add(lists), form)
    }
}

impl<'a, N: Number> Rule<'a, ListsSpace, N> {
    /// Adds `cost(list, from, to)` for each pair of neighbouring items. It is [`links`](Self::links) for
    /// vehicles that differ: in their depots, their rates, or what they cost to hire. `None` is either end,
    /// and an empty list costs nothing. Under [`largest`](Self::largest), each list counts with its total.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // Two vans wait at either end of a road. The second costs twice as much for each mile.
    /// let (homes, depots, rates) = ([1, 3, 8, 9], [0, 10i64], [1, 2]);
    /// let at = |van: usize, stop: Option<usize>| stop.map_or(depots[van], |stop| homes[stop]);
    /// let mut model = Model::new(ListsSpace::new(4, 2));
    /// model.soft("road").legs(|van, from, to| rates[van] * (at(van, from) - at(van, to)).abs());
    /// assert_eq!(model.search(Hybrid::default()).seed(1).run()?.cost().value(), 14);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn legs(
        &mut self,
        cost: impl Fn(usize, Option<usize>, Option<usize>) -> N + Send + Sync + 'a,
    ) -> &mut Self {
        self.add_over_lists(Form::Legs(Box::new(cost)))
    }

    /// Adds `cost(item)` for each item that is in no list: the prize that is lost with it. In a hard rule,
    /// that makes the items which cost anything compulsory. The space must be
    /// [`optional`](ListsSpace::optional).
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // Each call along a road earns 5, which does not pay for the last.
    /// let at = |stop: Option<usize>| stop.map_or(0, |stop| [1, 2, 9i64][stop]);
    /// let mut model = Model::new(ListsSpace::new(3, 1).optional());
    /// model.soft("road").links(|from, to| (at(from) - at(to)).abs());
    /// model.soft("lost").left_out(|_| 5);
    /// assert_eq!(model.search(Hybrid::default()).seed(1).run()?.cost().value(), 9);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn left_out(&mut self, cost: impl Fn(usize) -> N + Send + Sync + 'a) -> &mut Self {
        if !self.parts.space.may_leave_out() {
            return self.refuse(RuleFault::NotOptional);
        }
        self.add([], self.parts.space.size(), Form::LeftOut(Box::new(cost)))
    }

    /// Adds `cost(list, timing)` for each list that is not empty. Its [`Timing`] says how late the vehicle
    /// is, and how long it is out, if it leaves when that is best.
    ///
    /// A leg takes `travel(list, from, to)`, and each stop has a [`window(list, stop)`](Window). `None` is
    /// either end, such as a depot. A vehicle that is early waits.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // Two calls of 10 minutes each, which are 20 minutes from the depot and from each other.
    /// let hours = |stop: Option<usize>| stop.map_or(0..=480, |stop| [0..=60, 200..=240][stop].clone());
    /// let window = |_van, stop: Option<usize>| Window::new(hours(stop), stop.map_or(0, |_| 10));
    /// let mut model = Model::new(ListsSpace::new(2, 2));
    /// model.hard("in time").time_windows(|_, _, _| 20, window, |_, times| times.lateness + times.overtime(180));
    /// assert_eq!(model.evaluate(&[vec![0], vec![1]])?.violation(), 0);
    /// assert_eq!(model.evaluate(&[vec![0, 1], vec![]])?.violation(), 10);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// Travel times, services and the starts of windows must be within an eighth of the type's range,
    /// divided by the number of items. A window may end as late as you like.
    pub fn time_windows(
        &mut self,
        travel: impl Fn(usize, Option<usize>, Option<usize>) -> N + Send + Sync + 'a,
        window: impl Fn(usize, Option<usize>) -> Window<N> + Send + Sync + 'a,
        cost: impl Fn(usize, Timing<N>) -> N + Send + Sync + 'a,
    ) -> &mut Self {
        self.add_summaries(TimeWindows::new(self.parts.space.size(), travel, window, cost))
    }

    /// Adds `cost(list, peak)` for each list that is not empty, where the peak is the most that the vehicle
    /// carries at once. Each item has a [`Cargo`]. If loads only rise or only fall, [`loads`](Self::loads)
    /// is quicker.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // A van with room for 10 brings 8 from the depot to one shop, and fetches 7 from another.
    /// let cargo = [Cargo::delivered(8), Cargo::collected(7)];
    /// let mut model = Model::new(ListsSpace::new(2, 1));
    /// model.hard("room").peak_loads(|shop| cargo[shop], |_van, peak| (peak - 10).max(0));
    /// assert_eq!(model.evaluate(&[vec![0, 1]])?.violation(), 0);
    /// assert_eq!(model.evaluate(&[vec![1, 0]])?.violation(), 5);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// Amounts have the same limit as the times of [`time_windows`](Self::time_windows).
    pub fn peak_loads(
        &mut self,
        cargo: impl Fn(usize) -> Cargo<N> + Send + Sync + 'a,
        cost: impl Fn(usize, N) -> N + Send + Sync + 'a,
    ) -> &mut Self {
        self.add_summaries(PeakLoads::new(self.parts.space.size(), cargo, cost))
    }

    /// Adds `cost(list, summary)` for each list that is not empty. It is the general form of
    /// [`time_windows`](Self::time_windows) and [`peak_loads`](Self::peak_loads), and like them does not
    /// read a whole list to price a move.
    ///
    /// A *summary* is all that you need to know of a stretch of a list. `stop(list, item)` is that of one
    /// item, or of either end if it is `None`. `join(first, leg, second)` is that of two stretches with a
    /// `leg(list, from, to)` between them. It must give the same in whichever order three are joined.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // A van can drive 100 miles. Stops are 30 apart, and each takes as much charge as 5 more.
    /// let mut model = Model::new(ListsSpace::new(3, 2));
    /// let (stop, leg) = (|_, stop: Option<usize>| stop.map_or(0, |_| 5), |_, _, _| 30);
    /// model.hard("range").summaries(stop, leg, |a, leg, b| a + leg + b, |_, miles: i64| (miles - 100).max(0));
    /// assert_eq!(model.evaluate(&[vec![0, 1, 2], vec![]])?.violation(), 35);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn summaries<T: Copy + 'a, L: Copy + 'a>(
        &mut self,
        stop: impl Fn(usize, Option<usize>) -> T + Send + Sync + 'a,
        leg: impl Fn(usize, Option<usize>, Option<usize>) -> L + Send + Sync + 'a,
        join: impl Fn(T, L, T) -> T + Send + Sync + 'a,
        cost: impl Fn(usize, T) -> N + Send + Sync + 'a,
    ) -> &mut Self {
        self.add_summaries(Closures { stop, leg, join, cost })
    }

    fn add_summaries(&mut self, summaries: impl Summarise<N> + 'a) -> &mut Self {
        self.add_over_lists(Form::Summaries(Box::new(summaries)))
    }
}
