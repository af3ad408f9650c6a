<Actor type="Target" classname="trigger_counter">
  <Counter/>
  <Announcement/>
  <Removal/>
</Actor>
