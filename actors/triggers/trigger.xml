<!-- A volume that blocks nothing: the entity's `model`, or else a box of the size in RigidBodyTransform. -->
<Actor type="Trigger" abstract="true">
  <PhysicsComponent Shape="Trigger"/>
</Actor>
