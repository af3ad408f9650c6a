<Actor type="Target" resource="actors\place.xml">
  <LocationTarget>
    <Target code="1"/>
  </LocationTarget>
</Actor>
