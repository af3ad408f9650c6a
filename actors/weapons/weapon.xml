<!-- One definition serves as the pickup on the floor and as the weapon in the hand. -->
<Actor type="Weapon" extends="pickups/pickup" abstract="true">
  <Pickup wait="5s" sound="sound/misc/w_pkup.wav"/>
  <Weapon/>
</Actor>
