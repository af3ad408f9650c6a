<Actor type="Target" classname="target_location">
  <Location/>
</Actor>
