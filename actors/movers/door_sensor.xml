<Actor extends="triggers/trigger">
  <Sensor/>
</Actor>
